import re

import pytest
from lxml import etree

from exonym import ExonymError


@pytest.mark.parametrize(
    "page",
    [
        "<!DOCTYPE html>\r\n<title>[a page]</title><!-- note -->"
        "<P CLASS=x>\r\n  [one] <B>[two]</B>[.]\r\n</P>",
        "<p>[run] <code>ls -l</code> [or] <span translate=no>Acme <i>Tools</i></span><br>[now]</p>",
        "<script>if (a<b) say('<p>no</p>')</script><style>p {}</style><pre>no\n <b>no</b></pre><p>[yes]",
        "<ul><li translate=no>no<ul><li>no</ul><li>[yes]<li class='a notranslate'>no</ul>[yes]",
        "<p translate=no>no<p>[yes]<div translate=no title=no>no <b translate=yes>[yes]</b></div>",
        "<table><tr><td translate=no>no<td>[yes]<tr><td>[yes]</table>",
        """<p>[see] <a href="/a?b=1&amp;c" title='[the map]'>[this] <img src=x.png alt="[a"""
        """ map]"></a> [now]</p>""",
        '<input placeholder="[name]" value="no"><input type="submit" value="[send]"><textarea>no</textarea>',
        '<meta name="description" content="[a page]"><meta name="viewport" content="width=device-width">',
        "<p>[a] &lt; [b] &amp; [c]&nbsp;[d] &copy; [e] &amp;copy;</p>",
        '<p>[he said] <q lang="fr">non</q></p>',
        "<p>[one] <b>[never closed]</p></i><p>[two] <a href=x><div>[block]</div></a>",
        "<p>[hello] {{ user.name }}</p>",
    ],
)
def test_only_the_prose_changes(translated, page):
    """The brackets show what is to be translated."""
    expected = re.sub(r"\[(.*?)\]", lambda prose: prose[1].upper(), page)
    assert translated("a.html", re.sub(r"[][]", "", page)) == expected


def test_a_sentence_is_translated_whole(translated, decoder):
    translated("a.html", "<nav><a>Home</a> <a>Help</a></nav><p>A caf&eacute;\n   in <b>old</b> town</p>")
    assert [re.sub(r" ?X\d ?", " ", text) for text in decoder.seen] == ["Home", "Help", "A café in old town"]


@pytest.mark.parametrize(
    ("language", "before", "after"),
    [
        ("de", "<html>", '<html lang="de">'),
        ("pt_BR", "<html LANG=en-US><body lang='en'>", '<html LANG="pt-BR"><body lang="pt-BR">'),
        ("ar", '<html lang="en">', '<html lang="ar" dir="rtl">'),
    ],
)
def test_the_language_is_set(translated, language, before, after):
    assert translated("a.html", before, languages=("en", language)) == after


def test_a_translation_stays_text(translated, decoder):
    decoder.damage = lambda text: "< \"a\" & 'b'"
    written = translated("a.html", "<p title=one>two</p>")
    assert written == "<p title=\"&lt; &quot;a&quot; &amp; 'b'\">&lt; \"a\" &amp; 'b'</p>"


def test_an_ampersand_among_tags_is_escaped_once(translated, decoder):
    decoder.damage = lambda text: text.replace("AND", "&")
    assert translated("a.html", "<p>a and <b>b</b></p>") == "<p>A &amp; <b>B</b></p>"


def test_tags_come_back_well_nested(translated, decoder):
    decoder.damage = lambda text: " ".join(reversed(text.split()))
    written = translated("a.html", "<p>one <b>two <i>three</i> four</b> five <b id='b'>six</b> seven</p>")
    assert sorted(element.tag for element in etree.fromstring(written).iter("*")) == ["b", "b", "i", "p"]


def test_a_flag_becomes_a_comment_where_one_may_stand(translated, decoder):
    decoder.damage = lambda text: "dort"
    written = translated("a.html", "<title>in Cologne</title><p>in Cologne", terms="Cologne,K-->n")
    assert written == "<title>dort</title><p><!-- exonym: The name “K- ->n” is missing. -->dort"


def test_the_charset_is_kept(translated):
    head = b'<meta charset="windows-1252">'
    assert translated("a.html", head + b"\xe0 Lodz", terms="Lodz,Łódź") == head + b"\xc0 &#321;\xf3d&#378;"


@pytest.mark.parametrize(
    ("page", "message"),
    [("<html lang=fr>", "source language is fr"), ("<div>" * 300, "nested over 256 deep")],
)
def test_a_bad_page_gets_a_message(translated, page, message):
    with pytest.raises(ExonymError, match=message):
        translated("a.html", page)
