"""Why a step holds, or which mistake was made."""
