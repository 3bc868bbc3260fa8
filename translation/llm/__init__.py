"""Translating with a large language model behind an OpenAI-compatible endpoint.

`client` asks the endpoint, and knows nothing of translating. `decoder` translates through it.
"""
