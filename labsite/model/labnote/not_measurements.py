"""The digits in a text that measure nothing: dates, versions, ids, citations and layout."""

import re

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_YEAR = r"(?:19|20)\d\d"
_WHOLE = r"(?![\d%]|[.,]\d)"  # The number has ended, and is no percentage.
_START = r"(?<![A-Za-z0-9.])"
_DATES = (
    rf"{_START}\d{{4}}([-/.])\d\d?\1\d\d?(?:T[\d:.]+(?:Z|[-+][\d:]+)?)?",
    rf"{_START}\d\d?([-/.])\d\d?\1\d{{4}}{_WHOLE}",
    rf"{_START}{_YEAR}[-–](?:[01]\d|{_YEAR}){_WHOLE}",
    rf"{_START}(?:\d\d?(?:st|nd|rd|th)? {_MONTH}(?:,? {_YEAR})?"
    rf"|{_MONTH} (?:\d\d?(?:st|nd|rd|th)?(?:,? {_YEAR})?|{_YEAR}){_WHOLE})",
    rf"{_START}\d\d?:\d\d(?::\d\d)?{_WHOLE}",
    r"\d{4} ?年(?: ?\d\d? ?月)?(?: ?\d\d? ?日)?|\d\d? ?月 ?\d\d? ?日",
    rf"(?:\b(?:[Ii]n|[Ss]ince|until|during|early|late|al\.,?|[A-Z]\w*[A-Z])[ ~]\(?"
    rf"|[a-z],? \(|\b[A-Z]\w+, )"
    rf"{_YEAR}[a-z]?{_WHOLE}(?![A-Za-z]| (?:ms|s|steps|samples|seconds|epochs|tokens)\b)",
)
_SOFTWARE = (
    "version|ver\\.|release|python|cuda|cudnn|pytorch|torch|tensorflow|jax|numpy|scipy|pandas"
    "|scikit-learn|sklearn|transformers|ubuntu|debian|macos|windows|llama|gemini|claude|qwen|gpt"
    "|labsite|matlab|julia|java|gcc|apache|cc[ -]by"
)
_VERSIONS = (
    rf"{_START}\d+(?:\.\d+){{2,}}(?:[-+]?[a-z]+\d*)?",
    rf"\b(?i:{_SOFTWARE})(?:[ ~]|[=>]=)\d+(?:\.\d+)*{_WHOLE}",
)
_PLACE = (
    r"(?:fig(?:ure)?|tab(?:le)?|sec(?:tion)?|eq(?:uation|n)?|appendix|chapter|algorithm|theorem"
    r"|lemma|ref|page|line|step|epoch|round|run|seed|fold|phase|stage|experiment|trial|issue|PR"
    r"|commit|job|id|PMID|ISBN)s?"
)
_IDS = (
    r"(?:https?|ftp|s3)://[^\s<>)\]}]+|\blocus=[^\s,;)]+",
    r"\b10\.\d{4,9}/\S+|\barXiv: ?[\d.]+(?:v\d+)?",
    r"(?<![\w./-])(?:\.{0,2}/)?[A-Za-z_][\w.-]*(?:/[\w.-]+)*/[\w.-]*[A-Za-z][\w.-]*",
    r"(?<![\w.-])[\w.-]{1,200}\.(?:jsonl?|[ct]sv|md|tex|txt|png|pdf|svg|py|ya?ml|pt|ckpt|log)\b",
    r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b",
    rf"{_START}(?!\d+e\d{{1,3}}\b)(?=\d+[a-f][a-f]*\d)[0-9a-f]{{6,}}\b|\b\d{{8}}T\d{{4,6}}Z?\b",
    rf"\b(?i:{_PLACE})\.?[ ~]\(?\d+{_WHOLE}"
    rf"(?:(?:, |,? and |[-–]+)\d+{_WHOLE}(?= ?[.,;:)]| and\b))*",
    r"\b(?i:sec(?:tion)?|fig(?:ure)?|table|eq(?:uation)?|theorem)s?\.?[ ~]\(?\d+\.\d+",
    rf"[#§] ?\d+(?:\.\d+)*{_WHOLE}(?<!# \d)|[图表第] ?\d+{_WHOLE}",
    rf"{_START}\d+(?:st|nd|rd|th|D)\b|\b9[059] ?\\?%[ ~](?:CI|confidence|credible)\b",
    # F1, test_v2, GPT-4, mAP@0.5; but not the 0.5 of x0.5, or the e of 3e-7.
    r"(?<![A-Za-z0-9\\])(?![x×][\d.])_*[A-Za-z][A-Za-z0-9]*"
    r"(?:[-_@]+[A-Za-z0-9]+|(?<=\d)\.\d+)*(?<=\d)(?:[A-Za-z]*)",
)
_CITATIONS = (
    r"\[\d{1,3}(?: ?[,;–-]+ ?\d{1,3})*\]|\[\^[^\]\s]+\]|(?<![A-Za-z0-9])@[A-Za-z][\w:.-]*",
    r"(?<=[A-Za-z)}])[_^](?:\{[-\w,+]{1,8}\}|\d)(?![\d.])",
)
_MARKDOWN = (
    r"(?s:\A---\n.*?\n---(?=\n))|(?s:<!--.*?-->)",
    r"(?ms:^ *(```|~~~) ?(?!te?xt)[A-Za-z][^\n]*\n.*?^ *\1)",
    r"(?m:^[ >]*(?:#{1,6} +\d+(?:\.\d+)*\.?(?= +[A-Z])|\d{1,3}[.)](?= )))",
    r"(?<=\])\([^()\s]*\)|(?m:^\[[^\]\n]+\]: \S+)|<(?!/?sup)[a-z]+ [^<>\n]*=[^<>\n]*>|&#?\w+;",
)
_LATEX_ONLY = (
    r"(?<!\\)%.*",
    r"(?s:\\begin\{(verbatim|lstlisting|minted|tikzpicture|thebibliography|comment)\}.*?\\end\{\1\})",
)
_LATEX_LAYOUT = (
    r"\\(?:[a-z]*cite[a-z]*|[A-Za-z]*ref|label|url|input|include\w*|usepackage|documentclass"
    r"|bibliography\w*|[hv]space|c(?:mid)?(?:rule|line)|multi(?:column|row)|scalebox|rotatebox"
    r"|(?:cell|row|text)?color|date|geometry|linespread|tag)\*?"
    r"(?:\([a-z]*\)|\[[^\]\n]*\])*\{[^{}]*\}",
    r"\\(?:setlength|setcounter|definecolor|fontsize|rule|renewcommand\{?\\arraystretch\}?)"
    r"(?:\{[^{}]*\})+",
    r"\\begin\{\w+\*?\}(?:\[[^\]\n]*\]|\{(?:[^{}\n]|\{[^{}\n]*\})*\})*|(?<=\})\[\d\](?=\{)",
    r"-?[\d.]{1,10} ?(?:\\(?:text|line|column)(?:width|height)|(?:pt|em|ex)\b)",
)


def _compiled(*groups: tuple[str, ...]) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.ASCII) for group in groups for pattern in group]


_EVERYWHERE = _compiled(_LATEX_LAYOUT, _DATES, _VERSIONS, _CITATIONS, _IDS)
_OF_FORMAT = {True: _compiled(_LATEX_ONLY), False: _compiled(_MARKDOWN)}


def blanked(text: str, is_latex: bool) -> str:
    """The text with those blanked out. Every other character keeps its place."""
    for pattern in (*_OF_FORMAT[is_latex], *_EVERYWHERE):
        text = pattern.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text)
    return text
