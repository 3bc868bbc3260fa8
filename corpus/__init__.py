"""Reading and analysing a parallel corpus: tokens, names, mentions, word forms and word alignment."""
