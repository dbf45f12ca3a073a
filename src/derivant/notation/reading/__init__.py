"""Text to trees, in four stages. Most need to know the whole file, so `document.interpret` drives them.

1. `tokens` drops layout and gives LaTeX, Unicode and plain text one alphabet.
2. `parser` makes a draft of each line, knowing only which names are words and functions.
3. `resolve` turns drafts into trees, once `scope` has found which letters are indices and which names data.
4. `ranges` fills in the limits that were left out.

Files repeat a few names such as `x_i` many times. The first three stages work each one out once.
"""
