"""The search indexes: masked text, its words and its vectors. Nothing here sees a hidden value."""
