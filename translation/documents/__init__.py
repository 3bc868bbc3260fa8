"""Translating whole files: what is untranslated gets a draft, and all else stays as it is."""
