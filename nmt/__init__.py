"""Private. The neural translator. It needs only torch, numpy, sentencepiece and safetensors."""
