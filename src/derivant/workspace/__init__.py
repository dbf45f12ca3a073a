"""The page of `derivant edit`. `engine.answer` is all that the page knows of derivant."""
