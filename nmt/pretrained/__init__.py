"""Translating with, and tuning, models that someone else has trained. Private.

A model is fetched from the Hugging Face Hub and converted to CTranslate2 once. Translating with the result
imports neither torch nor transformers.
"""
