"""A tiny model of each family, with random weights, in the files that the real ones have."""

import io
import json

import sentencepiece
import torch
import transformers

TEXT = [
    "translate English to German: We like Cologne a lot. Where is the big city?",
    "Wir mögen Köln sehr. Wo ist die große Stadt? München, Österreich und Nürnberg!",
    "abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKLMNOPQRSTUVWXYZ 0123456789 äöüß .,;:!?-'\"()",
]
BART_SHAPE = {
    "d_model": 32,
    "encoder_layers": 1,
    "decoder_layers": 1,
    "encoder_attention_heads": 2,
    "decoder_attention_heads": 2,
    "encoder_ffn_dim": 64,
    "decoder_ffn_dim": 64,
    "max_position_embeddings": 128,
    "scale_embedding": True,
    "init_std": 0.5,  # So that the output depends on the input.
}
T5_SHAPE = {
    "d_model": 32,
    "d_kv": 16,
    "d_ff": 64,
    "num_layers": 1,
    "num_heads": 2,
    "decoder_start_token_id": 0,
}


def _subwords(path, **options):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(TEXT * 3),
        model_writer=model,
        vocab_size=120,
        hard_vocab_limit=False,
        character_coverage=1.0,
        num_threads=1,
        minloglevel=2,
        **options,
    )
    path.write_bytes(model.getvalue())
    subwords = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return [subwords.id_to_piece(number) for number in range(3, len(subwords))]


def _vocabulary(folder, tokens):
    (folder / "vocab.json").write_text(json.dumps({token: number for number, token in enumerate(tokens)}))
    return str(folder / "vocab.json")


def _marian(folder):
    pieces = _subwords(folder / "source.spm")
    _subwords(folder / "target.spm")
    tokens = ["</s>", "<unk>", ">>deu<<", ">>nld<<", *pieces, "<pad>"]
    files = str(folder / "source.spm"), str(folder / "target.spm"), _vocabulary(folder, tokens)
    tokeniser = transformers.MarianTokenizer(*files, source_lang="en", target_lang="gmw")
    pad = len(tokens) - 1
    config = transformers.MarianConfig(
        vocab_size=len(tokens), pad_token_id=pad, decoder_start_token_id=pad, eos_token_id=0, **BART_SHAPE
    )
    return tokeniser, config


def _m2m100(folder):
    tokens = [
        "<s>",
        "<pad>",
        "</s>",
        "<unk>",
        *_subwords(folder / "sentencepiece.bpe.model", model_type="bpe"),
    ]
    tokeniser = transformers.M2M100Tokenizer(
        _vocabulary(folder, tokens), str(folder / "sentencepiece.bpe.model")
    )
    size = len(tokens) + len(tokeniser.lang_token_to_id) + tokeniser.num_madeup_words
    return tokeniser, transformers.M2M100Config(vocab_size=size, **BART_SHAPE)


def _nllb(folder):
    pieces = _subwords(folder / "sentencepiece.bpe.model", model_type="bpe")
    tokens = {token: number for number, token in enumerate(["<s>", "<pad>", "</s>", "<unk>", *pieces])}
    cuts = [(piece[:cut], piece[cut:]) for piece in pieces for cut in range(1, len(piece))]
    tokeniser = transformers.NllbTokenizer(tokens, [cut for cut in cuts if set(cut) <= tokens.keys()])
    return tokeniser, transformers.M2M100Config(vocab_size=len(tokeniser), **BART_SHAPE)


def _t5(folder):
    _subwords(folder / "spiece.model", pad_id=0, eos_id=1, unk_id=2, bos_id=-1)
    tokeniser = transformers.T5Tokenizer.from_pretrained(folder, extra_ids=4)
    tasks = {"translation_en_to_de": {"prefix": "translate English to German: "}}
    return tokeniser, transformers.T5Config(vocab_size=len(tokeniser), task_specific_params=tasks, **T5_SHAPE)


def _madlad(folder):
    languages = ["<2en>", "<2de>", "<2zh>", "<2zh_Hant>"]
    _subwords(
        folder / "spiece.model", pad_id=0, eos_id=1, unk_id=2, bos_id=-1, user_defined_symbols=languages
    )
    tokeniser = transformers.T5Tokenizer.from_pretrained(folder, extra_ids=0)
    return tokeniser, transformers.T5Config(
        vocab_size=len(tokeniser), feed_forward_proj="gated-gelu", **T5_SHAPE
    )


FAMILIES = {"marian": _marian, "m2m100": _m2m100, "nllb": _nllb, "t5": _t5, "madlad": _madlad}


def write_tiny_model(family, folder):
    """Each translates English into German, or would if it were trained."""
    folder.mkdir(parents=True)
    tokeniser, config = FAMILIES[family](folder)
    tokeniser.save_pretrained(folder)
    with torch.random.fork_rng():
        torch.manual_seed(0)
        transformers.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
    return folder
