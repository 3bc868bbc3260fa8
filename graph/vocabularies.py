"""What RDF's standard vocabularies, and those of DBpedia and Wikidata, say about a node."""

import re

RDF, RDFS = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2000/01/rdf-schema#"
OWL, SKOS = "http://www.w3.org/2002/07/owl#", "http://www.w3.org/2004/02/skos/core#"
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"

TYPE, DEPRECATED, ONTOLOGY = f"{RDF}type", f"{OWL}deprecated", f"{OWL}Ontology"
REDIRECT = "http://dbpedia.org/ontology/wikiPageRedirects"
DISAMBIGUATES = "http://dbpedia.org/ontology/wikiPageDisambiguates"
EXACT_SYNONYM = "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym"
LABEL_NODES = (f"{SKOS_XL}prefLabel", f"{SKOS_XL}altLabel", f"{SKOS_XL}hiddenLabel")
LABEL_TEXT = f"{SKOS_XL}literalForm"

_OWL_PROPERTIES = (
    "Object Datatype Annotation Ontology Functional InverseFunctional Transitive Symmetric Deprecated"
)
UNPAIRED_TYPES = {
    *(f"{OWL}{kind}Property" for kind in _OWL_PROPERTIES.split()),
    *(f"{OWL}{kind}" for kind in ("Ontology", "Axiom", "Restriction", "DeprecatedClass")),
    *(f"{SKOS}{kind}" for kind in ("ConceptScheme", "Collection", "OrderedCollection")),
    *(f"{RDF}Property", f"{RDF}Statement", f"{RDFS}Datatype", f"{SKOS_XL}Label"),
}
"""The types of nodes that are never paired: parts of a schema, and deprecated classes."""

is_schema_term = re.compile(
    r"https?://(www\.)?("
    r"w3\.org/(1999/02/22-rdf-syntax-ns|2000/01/rdf-schema|2001/XMLSchema|2002/07/owl|2004/02/skos|2008/05/skos-xl)"
    r"|dbpedia\.org/(ontology|datatype)/|schema\.org/|xmlns\.com/foaf/|purl\.org/dc/|wikiba\.se/ontology"
    r"|geneontology\.org/formats/oboInOwl|ontologydesignpatterns\.org/ont/"
    r"|wikidata\.org/(prop/|entity/P\d|wiki/Special:)"
    r"|([a-z-]+\.)?dbpedia\.org/resource/((Category|File|Template):|.+__\d+$))"
).match
"""Matches the IRIs of standard vocabularies, of Wikipedia's own pages, and of an infobox's nameless parts."""

_KNOWLEDGE_BASE = re.compile(r"https?://(?:[a-z-]+\.)?(dbpedia\.org/resource|wikidata\.org/entity)/")


def is_blank(iri: str) -> bool:
    """Whether an IRI stands for a blank node, as Wikidata and others write them."""
    return "/.well-known/genid/" in iri


def is_address(subject: str, value: str) -> bool:
    """Whether an IRI that DBpedia or Wikidata gives is a value, such as a home page or a picture."""
    found = _KNOWLEDGE_BASE.match(subject)
    return bool(found and found[1] not in value)
