"""Neural translation: the Transformer and the RNN, their training loop and beam search. Private.

Training needs only torch, numpy, sentencepiece and safetensors.
"""
