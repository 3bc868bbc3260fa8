"""Private. The phrase-based translator, with paraphrases."""
