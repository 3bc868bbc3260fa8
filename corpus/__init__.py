"""Private. Text: files, tokens, mentions, word alignment and phrases."""
