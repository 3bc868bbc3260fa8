import re

import pytest
from lxml import etree

from exonym import ExonymError, audit

DRAFT = 'state="needs-review-translation" state-qualifier="mt-suggestion"'


def version_1(units, languages='source-language="en-US" target-language="de"'):
    return (
        "<?xml version='1.0'?>\n<!-- Grüße -->"
        "<xliff version='1.2' xmlns='urn:oasis:names:tc:xliff:document:1.2'>"
        f"<file original='a>b' {languages} xmlns:t='urn:tool'><body>{units}</body></file></xliff>\n"
    )


def version_2(units, languages='srcLang="en" trgLang="de"'):
    namespace = 'xmlns="urn:oasis:names:tc:xliff:document:2.0"'
    return f'<xliff {namespace} version="2.1" {languages}><file id="f">{units}</file></xliff>'


def unit(content, attributes=""):
    return f'<trans-unit id="1"{attributes}>{content}</trans-unit>'


def test_a_new_target_is_all_that_changes(translated):
    before = version_1(
        unit(
            "\r\n\t<source xml:space='preserve'> caf&#233; &amp; <![CDATA[a < b]]>\nnext"
            " </source>{}\r\n\t<note>n</note>"
            "<alt-trans><source>x</source><target>y</target></alt-trans>"
        )
    )
    target = f"\r\n\t<target xml:space='preserve' {DRAFT}> CAFÉ &amp; A &lt; B\nNEXT </target>"
    assert translated("a.xlf", before.format("")) == before.format(target)


@pytest.mark.parametrize(
    "target",
    [
        "<target/>",
        "<target> </target>",
        "<target state='new'>open</target>",
        '<target state="needs-translation"/>',
    ],
)
def test_an_untranslated_target_is_filled(translated, target):
    before = version_1(unit("<source>open</source>{}"))
    assert translated("a.xlf", before.format(target)) == before.format(f"<target {DRAFT}>OPEN</target>")


@pytest.mark.parametrize(
    "text",
    [
        version_1(unit("<source>open</source><target>open</target>")),
        version_1(unit("<source>open</source><target state='needs-translation'>auf</target>")),
        version_1(unit("<source>open</source><target state='final'/>")),
        version_1(unit("<source>open</source>", " translate='no'")),
        version_1(unit("<source>open</source>", " approved='yes'")),
        version_1(unit("<source>open</source>", " t:locked='locked'")),
        version_1(f"<group translate='no'>{unit('<source>open</source>')}</group>"),
        version_2(
            "<unit id='1' translate='no'><segment><source>open</source></segment></unit>", 'srcLang="en"'
        ),
        version_2("<unit id='1'><segment state='final'><source>open</source></segment></unit>"),
    ],
)
def test_finished_and_locked_units_are_kept(translated, text):
    assert translated("a.xlf", text) == text
    assert translated.summary["kept"] == 1


INLINE = (
    'press <g id="1" ctype="bold">the <x id="2"/> key</g> or <bpt id="3">&lt;a'
    ' href="x"&gt;</bpt>go<ept id="3">'
    '&lt;/a&gt;</ept> to <mrk mtype="protected">Home</mrk> with <ph id="4">%s</ph> as &lt;g1&gt; says'
)


def test_inline_elements_are_copied(translated):
    written = translated("a.xlf", version_1(unit(f"<source>{INLINE}</source>")))
    expected = re.sub(r"\b(press|the|key|or|go|to|with|as|says)\b", lambda word: word[0].upper(), INLINE)
    assert f"<target {DRAFT}>{expected}</target>" in written
    assert audit(translated.output, ("en", "de"))["problems"] == []


@pytest.mark.parametrize(
    "damage", [lambda text: " ".join(reversed(text.split())), lambda text: "\x01<b", lambda text: text * 2]
)
def test_inline_elements_come_back_well_nested(translated, decoder, damage):
    decoder.damage = damage
    root = etree.fromstring(translated("a.xlf", version_1(unit(f"<source>{INLINE}</source>"))).encode())
    source, target = (
        [etree.QName(e).localname for e in root.find(f".//{{*}}{side}").iter()]
        for side in ("source", "target")
    )
    assert sorted(source[1:]) == sorted(target[1:])
    assert target.index("bpt") < target.index("ept")


def test_segments_are_translated_one_by_one(translated):
    marks = '<g id="1"><mrk mtype="seg" mid="1">{}</mrk></g> <mrk mtype="seg" mid="2">{}</mrk>'
    before = version_1(
        unit(f"<source>one two</source><seg-source>{marks.format('one', 'two')}</seg-source>{{}}")
    )
    after = before.format(f"<target {DRAFT}>{marks}</target>")
    assert translated("a.xlf", before.format("")) == after.format("ONE", "TWO")
    half_done = before.format(f"<target>{marks.format('eins', '')}</target>")
    assert translated("a.xlf", half_done) == after.format("eins", "TWO")


def test_version_2_marks_its_segments(translated):
    inline = '{} <pc id="1">{}</pc> <sm id="2" translate="no"/>Home<em startRef="2"/> <ph id="3"/>'
    units = (
        f"<unit id='u'><segment{{}}><source>{inline.format('go', 'to')}</source>{{}}</segment>"
        "<ignorable><source> </source></ignorable><segment><source>b</source>"
        "<target>B</target></segment></unit>"
    )
    before = version_2(units.format(" state='initial'", ""), 'srcLang="en"')
    states = ' state="translated" subState="exonym:needs-review"'
    assert translated("a.xliff", before) == version_2(
        units.format(states, f"<target>{inline.format('GO', 'TO')}</target>")
    )


def test_a_prefix_and_a_match_from_the_memory(translated):
    text = (
        "<x:xliff xmlns:x='urn:x'><x:file><x:body><x:trans-unit id='1'>"
        "<x:source>open</x:source>{}</x:trans-unit></x:body></x:file></x:xliff>"
    )
    target = f'<x:target xml:lang="de" {DRAFT.replace("mt-suggestion", "exact-match")}>auf</x:target>'
    assert translated("a.xlf", text.format(""), memory=[("open", "auf")]) == text.format(target)


@pytest.mark.parametrize(
    ("encoding", "mark", "name"),
    [("utf-16-le", "\ufeff", "Łódź"), ("utf-8", "\ufeff", "Łódź"), ("latin-1", "", "&#321;ód&#378;")],
)
def test_the_encoding_is_kept(translated, encoding, mark, name):
    declared = {"latin-1": "ISO-8859-1"}.get(encoding, encoding.removesuffix("-le"))
    text = mark + version_1(unit("<source>Lodz</source>{}")).replace("?>", f" encoding='{declared}'?>")
    written = translated("a.xlf", text.format("").encode(encoding), terms="Lodz,Łódź")
    assert written == text.format(f"<target {DRAFT}>{name}</target>").encode(encoding)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            version_1("", 'source-language="de" target-language="en"'),
            "source language is de, but this is from en",
        ),
        (version_2("", 'srcLang="en" trgLang="fr"'), "target language is fr"),
        (version_1(unit("")), "has no <source>"),
        (version_1("<group>"), "line 2: this is not well-formed XML"),
        ("<tmx/>", "is not XLIFF"),
        ('<!DOCTYPE xliff [<!ENTITY e "<file/>">]><xliff>&e;</xliff>', "an entity holds elements"),
        ('<!DOCTYPE xliff [<!ENTITY e SYSTEM "other.txt">]><xliff>&e;</xliff>', "never read"),
    ],
)
def test_a_bad_file_gets_a_message(translated, text, message):
    with pytest.raises(ExonymError, match=message):
        translated("a.xlf", text)
