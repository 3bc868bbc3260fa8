"""Phrase-based translation: the phrase table, n-gram models, decoder, MERT and paraphrases. Private."""
