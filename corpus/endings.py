"""The endings that nouns and names take in some languages. Unlike a dictionary, these cover new names.

Each row has a dictionary form's ending, a colon, and the endings that may take its place.
"""

from itertools import product


def _chains(*slots: str) -> str:
    """Return every ending that has at most one suffix from each slot, in order."""
    return ",".join(filter(None, map("".join, product(*(["", *slot.split(",")] for slot in slots)))))


_FINNISH = _chains(
    "n,t,a,ä,ta,tä,na,nä,ksi,ssa,ssä,sta,stä,lla,llä,lta,ltä,lle,an,än,en,in,on,un,yn,ön,hin,han,hun,seen"
)
_FINNISH_PLURAL = _chains("ssa,ssä,sta,stä,lla,llä,lta,ltä,lle,ksi,den,ta,tä,hin")
_FINNISH_GRADES = {
    "kk": "k",
    "pp": "p",
    "tt": "t",
    "nk": "ng",
    "nt": "nn",
    "lt": "ll",
    "rt": "rr",
    "mp": "mm",
}
_FINNISH_GRADES |= {"t": "d", "p": "v", "k": ""}
_HUNGARIAN = _chains(
    "k,ok,ek,ök,ak",
    "t,ot,et,öt,at,n,on,en,ön,ban,ben,ba,be,ból,ből,ra,re,ról,ről,nál,nél,hoz,hez,höz,tól,től,nak,nek,val,vel,"
    "kal,kel,ig,ért,ként",
)
_ESTONIAN = _chains("sse,s,st,le,l,lt,ks,ni,na,ta,ga,d,t")
_SOUTH_SLAVIC = ":a,u,om,em,e,i,ima,ovi,ova,ove,ov,ih a:e,i,u,o,om,ama,ah,ami o:a,u,om,ima e:a,u,em,ima "
_SOUTH_SLAVIC += "ka:ci,koj ga:zi ac:ca,cu,cem,ci ec:ca,cu,cem,ci"
_SOUTH_SLAVIC_MODIFIERS = "i:og,om,im,ih,ega,em,emu,e a:oj,ih,im o:og,om,im,ega,em"
_DANISH = ":s,en,et,er,ene,erne,e,ens,ets,a e:en,et,er,ene,erne,ens,ets,a"


def _after(start: str, endings: str) -> str:
    return ",".join(start + ending for ending in endings.split(","))


NOUNS = {
    "en": ":s s:ses x:xes z:zes ch:ches sh:shes o:oes y:ies lf:lves rf:rves af:aves ief:ieves ife:ives "
    "man:men sis:ses ex:ices ix:ices "
    "child:children person:people mouse:mice foot:feet tooth:teeth goose:geese terion:teria medium:media",
    "de": ":s,es,e,en e:en el:el,eln er:er,ern in:innen nis:nisse,nissen,nisses um:en ald:älder,äldern "
    "and:änder,ändern ann:änner,ännern att:ätter,ättern aus:äuser,äusern ort:örter,örtern uch:ücher,üchern "
    "ld:lder,ldern ind:inder,indern",
    "nl": ":s,en heid:heden f:ven s:zen "
    + " ".join(f"{c}:{c}{c}en" for c in "gklmnprst")
    + " "
    + " ".join(f"{v}{v}{c}:{v}{c}en" for v, c in product("aeou", "dgklmnprt")),
    "sv": ":s,en,et,er,ar,erna,arna,ens,ets a:an,or,orna e:en,et,ar,ena,arna",
    "da": _DANISH,
    "nb": _DANISH,
    "nn": _DANISH,
    "no": _DANISH,
    "fr": ":s al:aux ail:aux au:aux eu:eux ou:oux",
    "es": ":s z:ces ón:ones án:anes én:enes és:eses ín:ines " + " ".join(f"{c}:{c}es" for c in "djlnrsyíú"),
    "pt": ":s r:res z:zes s:ses ão:ões,ães m:ns al:ais el:éis,eis ol:óis il:is",
    "ca": ":s a:es ca:ques ga:gues ó:ons à:ans í:ins",
    "it": "o:i a:e e:i io:i co:chi go:ghi ca:che ga:ghe ma:mi",
    "ru": ":а,у,ом,ем,ым,е,ы,и,ов,ев,ей,ам,ами,ах а:ы,и,е,у,ой,ей,ам,ами,ах, я:и,е,ю,ей,ям,ями,ях,ь ия:ий "
    "ь:я,ю,ем,е,и,ью,ей,ям,ями,ях й:я,ю,ем,е,и,ев,ям,ями,ях о:а,у,ом,е,ам,ами,ах е:я,ю,ем,и,й,а,у,ям,ями,ях "
    "ец:ца,цу,цом,цем,це,цы,цов,цев,цам,цами,цах ок:ка,ку,ком,ке,ки,ков,кам,ками,ках ка:ок,ек "
    "ец:йца,йцу,йцем,йце,йцы,йцев,йцам,йцами,йцах "
    "ел:ла,лу,лом,ле,лы,лов ень:ня,ню,нем,не,ни,ней ы:ов,ам,ами,ах, и:ов,ей,ам,ами,ах,ям,ями,ях "
    "ий:ого,ому,им,ом,ие,их,ими,его,ему ый:ого,ому,ым,ом,ые,ых,ыми ой:ого,ому,ым,ом,ые,ых,ыми ая:ой,ую",
    "uk": ":а,у,ом,ем,і,ові,е,и,ів,ам,ами,ах а:и,і,у,ою,ею,о,ам,ами,ах, я:і,ї,ю,ею,єю,ям,ями,ях ка:ці га:зі "
    "ь:я,ю,ем,і,ів,ям,ями,ях й:я,ю,єм,ї,їв о:а,у,ом,і е:я,ю,ем,і ець:ця,цю,цем,ці,ців ок:ка,ку,ком,ки,ків "
    "їв:єва,єву,євом,єві ий:ого,ому,им,і,их,ими",
    "pl": ":a,u,owi,em,iem,ie,y,i,e,ów,om,ami,ach,owie a:y,i,ie,ę,ą,o,e,om,ami,ach, ka:ce,ek ga:dze ra:rze "
    "ta:cie da:dzie o:a,u,em,iem,ie,ach e:a,u,em,ach,ami ek:ka,ku,kiem,kowi,ki,ków ec:ca,cu,cem,cowi,cy "
    "t:cie d:dzie r:rze ń:nia,niu,niem,ni ść:ści,ścią ź:zi,zią ki:kiego,kiemu,kim,cy,kich",
    "cs": ":a,u,ovi,em,e,ě,i,y,ů,ům,ech,ích,ové a:y,ě,e,u,o,ou,ám,ách,ami,ovi, ha:ze ka:ce,ek ra:ře ga:ze "
    "o:a,u,em,ě,e,ech e:i,í,ím,ích,emi í:ím,ích ek:ku,ka,kem,kovi,ky ec:ce,ci,cem,ců el:la,lovi,lem "
    "eň:ně,ni,ní ý:ého,ému,ém,ým",
    "sk": ":a,u,ovi,om,e,i,y,ov,och,mi,ami a:y,e,u,ou,i,ám,ách,ami,ovi o:a,u,om,e,ách e:a,u,om,i,iach,iam "
    "ok:ku,ka,kom,ky ec:ca,ci,com ý:ého,ému,om,ým",
    "sl": _SOUTH_SLAVIC,
    "hr": _SOUTH_SLAVIC,
    "bs": _SOUTH_SLAVIC,
    "sr": _SOUTH_SLAVIC + " :а,у,ом,ем,е,и,има,ови,ова а:е,и,у,о,ом,ама о:а,у,ом е:а,у,ем ка:ци",
    "lt": "as:o,ui,ą,u,e,ai,ų,ams,us,ais,uose is:io,iui,į,iu,yje,iai,ių,ies ys:io,iui,į,iu,yje,iai,ių "
    "us:aus,ui,ų,umi,uje a:os,ai,ą,oje,ų,oms,as,omis,ose ė:ės,ei,ę,e,ėje,ių,ėms,es,ėmis,ėse",
    "lv": "s:a,am,u,ā,i,iem,us,os is:a,im,i,ī,u,iem a:as,ai,u,ā,ām,ās e:es,ei,i,ē,u,ēm,ēs",
    "el": "ος:ου,ο,ε,οι,ων,ους ας:α,ες,ων ης:η,ες,ων α:ας,ες,ων η:ης,ες,ων,εις,εων ο:ου,α,ων ι:ιου,ια,ιων "
    "μα:ματος,ματα,ματων",
    "fi": f":{_FINNISH},{_after('i', _FINNISH)},{_after('i', _FINNISH_PLURAL)},ja,jä,jen "
    f"nen:{_after('se', _FINNISH)},sta,stä,sten s:{_after('kse', _FINNISH)} i:{_after('e', _FINNISH)} "
    + " ".join(
        f"{strong}{vowel}:{_after(weak + vowel, _FINNISH)}"
        for (strong, weak), vowel in product(_FINNISH_GRADES.items(), "aeiouyäö")
    ),
    "et": ":" + _chains("a,e,i,u,de,te", _ESTONIAN),
    "hu": f":{_HUNGARIAN} a:{_after('á', _HUNGARIAN)} e:{_after('é', _HUNGARIAN)} "
    + " ".join(f"{c}:{c}{c}al,{c}{c}el" for c in "bcdfgjlmnprstvz"),
    "ar": ":ات,ان,ين,ون,ها,هم ة:ات,تان,تين,تها,ته,تهم",
    "he": ":ים,ות ה:ות,ת ת:ות ם:מים,מות ן:נים,נות ך:כים ף:פים ץ:צים",
    "fa": ":ها,های,هایی,ان",
}

# An adjective's endings count only in a name of several words: alone, "Lehre" is no form of "Lehrer".
MODIFIERS = {
    "de": "e:er,es,em er:e,en,es,em es:e,en,er,em",
    "nl": ":e",
    "sv": ":a,t",
    "ru": "ий:ем ой:им,ие,их,ими ая:ей,ые,ых,ым,ыми,ие,их,им,ими яя:ей,юю,ие,их "
    "ое:ого,ому,ым,им,ом,ые,ых,ие,их ее:его,ему,им,ем ые:ых,ым,ыми ие:их,им,ими",
    "uk": "а:ої,ій я:ьої,ій е:ого,ому,им і:их,им,ими ій:ього,ьому,ім",
    "pl": "y:ego,emu,ym,e,ych,ymi i:iego,im,ie,ich a:ej,iej,ych,ich e:ego,emu,ym,m,ych,ch",
    "cs": "ý:é,ých,ými,í á:é,ou,ých é:ého,ému,ém,ým,ých,ými í:ího,ímu,ími",
    "sk": "ý:é,ých y:eho,emu,om,ym á:ej,ú,ou a:ej é:ého,ému,om,ým,ých",
    "sl": _SOUTH_SLAVIC_MODIFIERS,
    "hr": _SOUTH_SLAVIC_MODIFIERS,
    "bs": _SOUTH_SLAVIC_MODIFIERS,
    "sr": _SOUTH_SLAVIC_MODIFIERS + " и:ог,ом,им,их,е а:ој,их,им о:ог,им",
}

FEW_ENDINGS = {
    "af",
    "ca",
    "da",
    "de",
    "en",
    "es",
    "fr",
    "gl",
    "it",
    "lb",
    "nb",
    "nl",
    "nn",
    "no",
    "pt",
    "sv",
}
"""Languages whose nouns take little more than a plural."""

VOWEL_CHANGES = {
    "cs": {"ů": "o"},
    "de": {"a": "ä", "o": "ö", "u": "ü"},
    "pl": {"ó": "o", "ą": "ę"},
    "sv": {"a": "ä", "o": "ö"},
    "uk": {"і": "ое"},
}
"""What a stem's vowel may become before an ending: Stadt and Städte, Kraków and Krakowa, Львів and Львова."""
