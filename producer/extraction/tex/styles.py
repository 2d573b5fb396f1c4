"""What the macros of the common bibliography styles print, and which fields they mark.

Most come from a document class or a package, which a source does not include, or are defined in
the .bbl by TeX programming. `\\field@{name}{value}` prints its value and `\\hidden@` does not.
`\\if@empty{value}{then}{else}` is the one conditional.
"""

from functools import cache

from producer.extraction.tex.definitions import Macros, take_definitions

# These win over a paper's own definitions, which would lose the field or the link.
MARKUP = r"""
\def\bibinfo#1#2{\field@{#1}{#2}} \def\bibfield#1#2{\field@{all #1}{#2}}
\newcommand\href[3][]{\hidden@{link}{#2}{#3}} \def\href@noop#1#2{{#2}}
\def\Eprint#1#2{\hidden@{link}{#1}{#2}} \def\doibase{https://doi.org/}
\def\Doi#1#2{\hidden@{link}{https://doi.org/#1}{#2}} \def\urllink#1#2{\href{#1}{#2}}
\def\BibitemOpen{} \def\BibitemShut#1{\hidden@{stop}{#1}} \def\EOS{} \def\translation#1{[#1]}
\def\showarticletitle#1{\field@{title}{#1}} \newcommand\showeprint[2][arXiv]{\ #1:\url{#2}}
\newcommand\mn@doi[2][]{\hidden@{link}{https://doi.org/#2}\if@empty{#1}{doi:\url{#2}}{#1}}
\def\mn@eprint#1#2{\affix@{}{#1}{:}\url{#2}} \def\hrefurl#1#2{\href{#1}{#2}}
\def\affix@#1#2#3{\if@empty{#2}{}{#1#2#3}}
\def\bauthor#1{\field@{author}{#1}} \def\byear#1{\field@{year}{#1}}
\def\batitle#1{\field@{title}{#1}} \def\bctitle#1{\field@{title}{#1}}
\def\btitle#1{\field@{title}{#1}} \def\bjtitle#1{\field@{journal}{#1}}
\def\APACrefatitle#1#2{\field@{title}{#2}} \def\APACrefbtitle#1#2{\field@{title}{#2}}
\def\APACrefYearMonthDay#1#2#3{(\field@{year}{#1}\affix@{, }{#2}{}\affix@{ }{#3}{})}
\def\APACrefYear#1{(\field@{year}{#1})}
\def\BIBforeignlanguage#1#2{{#2}} \def\natexlab#1{#1} \def\bysame{———}
\def\enquote#1{``#1''} \def\begin#1{} \def\end#1{}
"""
# Left for latex_to_text, or for the readers here, whatever a paper makes of them.
RESERVED_NAMES = r"""
\url \path \nolinkurl \newblock \emph \em \it \bf \textit \textbf \textsc \sc \rm \tt \relax \par
\bibitem \cite \citep \citet \nocite \input \include \bibliography \item \i \l \o \ss \v \c \u \H
"""
RESERVED = frozenset(RESERVED_NAMES.split())
# Used unless the paper or the .bbl has a definition that can be followed.
DEFAULTS = r"""
\def\doi#1{doi:\url{#1}} \def\dodoi#1{doi:\url{#1}} \def\doiurl#1{https://doi.org/\url{#1}}
\def\burl#1{\url{#1}} \def\urlprefix{URL } \def\harvardurl#1{URL: \url{#1}}
\def\arxivurl#1{arXiv:\url{#1}} \def\doarXiv#1{https://arxiv.org/abs/\url{#1}}
\def\doeprint#1{https://ascl.net/\url{#1}} \def\changeurlcolor#1{}
\newcommand\eprint[2][]{\url{#2}} \def\arXivid#1{arXiv:#1}
\def\arxivref#1#2{\href{https://arxiv.org/abs/#1}{#2}}
\def\doiref#1#2{\href{https://doi.org/#1}{#2}} \def\showDOI#1{#1} \def\showURL#1{#1}
\def\hepth#1{hep-th/#1} \def\hepph#1{hep-ph/#1} \def\hepex#1{hep-ex/#1} \def\heplat#1{hep-lat/#1}
\def\grqc#1{gr-qc/#1} \def\astroph#1{astro-ph/#1} \def\condmat#1{cond-mat/#1}
\def\quantph#1{quant-ph/#1} \def\nuclth#1{nucl-th/#1}
\def\MR#1{MR #1} \def\MRhref#1#2{#2} \def\Zbl#1{Zbl #1} \def\cprime{'} \def\etalchar#1{}
\def\harvardand{and} \def\harvardyearleft{(} \def\harvardyearright{)} \def\and{and\ }
\def\etal{et al.} \def\ibid{ibid.} \def\bibnamedash{———} \def\rule#1#2{———} \def\sameauthors{———}
\def\index#1{} \def\footnote#1{} \def\addcontentsline#1#2#3{} \def\setlength#1#2{}
\def\setcounter#1#2{} \def\backcite#1#2{} \def\BibAnnoteFile#1{} \def\bibAnnoteFile#1{}
\def\bibAnnote#1#2{} \def\mciteBstWouldAddEndPuncttrue{.} \def\mciteSetBstMidEndSepPunct#1#2#3{}
\def\EndOfBibitem{} \def\texorpdfstring#1#2{#1} \def\xspace{\ } \def\noopsort#1{} \def\SortNoop#1{}
\def\REVIEW#1#2#3#4{#1 #2 (#3) #4} \def\Journal#1#2#3#4{#1 #2, #3 (#4)}
\def\BBOP{(} \def\BBCP{)} \def\BBA{\&} \def\BBACOMMA{,} \def\BCBT{,} \def\BCBL{,} \def\BBOQ{}
\def\BBCQ{} \def\BPBI{.\ } \def\BHBI{.-} \def\BOthers#1{et al.} \def\BOthersPeriod#1{et al.}
\def\BED{Ed.} \def\BEDS{Eds.} \def\BIn{In} \def\BVOL{Vol.} \def\BVOLS{Vols.} \def\BNUM{No.}
\def\BPG{p.} \def\BPGS{pp.} \def\BCHAP{chap.} \def\BEd{ed.} \def\BTR{Tech. Rep.} \def\BDBL{\ldots}
\def\BPhD{Doctoral dissertation} \def\BUPhD{Unpublished doctoral dissertation} \def\Bem{\em}
\def\BMTh{Master's thesis} \def\BUMTh{Unpublished master's thesis} \def\BCnt#1{} \def\BCntIP#1{}
\def\BCntND#1{} \def\bibnodate{n.d.} \def\APACinsertmetastar#1{} \def\APACexlab#1{#1}
\def\APACmonth#1{#1} \def\APACciteatitle#1#2{} \def\APACcitebtitle#1#2{} \def\APACrefnote#1{(#1)}
\def\APACjournalVolNumPages#1#2#3#4{#1\affix@{, }{#2}{}\affix@{(}{#3}{)}\affix@{, }{#4}{}}
\def\APACaddressPublisher#1#2{\affix@{}{#1}{: }#2}
\def\APACaddressInstitution{\APACaddressPublisher}
\def\APACaddressInstitutionEqAuth#1#2{#1} \def\APACaddressPublisherEqAuth#1#2{#1}
\def\APACbVolEdTR#1#2{\affix@{(}{#2}{)}} \def\APACbVolEdTRpgs#1#2#3{(\affix@{}{#2}{, }#3)}
\def\APACtypeAddressSchool#1#2#3{(#1, #3\affix@{, }{#2}{})} \def\PrintBackRefs#1{}
\def\APACaddressSchool#1#2{#2\affix@{, }{#1}{}} \def\APACrefaetitle#1#2{[#2]}
\def\bibrangedash{--} \def\bibrangessep{, } \def\bibinitperiod{.} \def\bibinitdelim{\ }
\def\bibinithyphendelim{.-} \def\bibnamedelima{\ } \def\bibnamedelimb{\ } \def\bibnamedelimi{\ }
\def\ndash{--} \def\mdash{---} \def\dkbibdash{--} \def\mynobreakdash{-} \def\urlstyle#1{}
\def\setboolean#1#2{} \def\dinatlabel#1{} \def\authorindexentries#1#2{} \def\AX#1{} \def\bibref#1{}
\def\bbland{and} \def\BIBand{and} \def\chsWand{and} \def\btxandlong#1{and} \def\btxandshort#1{and}
\def\btxauthorcolon{:} \def\btxifchangecase#1#2{#1} \def\btxandcomma#1{,} \def\bblin{in}
\def\bblvol{vol.} \def\bblno{no.} \def\bblpp{pp.} \def\bblp{p.} \def\bbletal{et al.} \def\bblIn{In}
\def\bid#1{} \def\bptok#1{} \def\btxfnamespacelong{\ } \def\btxfnamespaceshort{\ } \def\btxhyphen{-}
\def\AND{and\ } \def\bmrnumber#1{MR#1}
\def\paper{,\ } \def\jour{,\ } \def\book{,\ } \def\inbook{, in\ } \def\publ{,\ }
\def\yr{,\ } \def\vol{,\ } \def\pages{,\ } \def\issue{,\ } \def\publaddr{,\ }
\def\crossref#1{\hidden@{link}{#1}} \def\mathnet#1{} \def\mathscinet#1{} \def\zmath#1{}
\def\adsnasa#1{} \def\isi#1{} \def\elib#1{} \def\scopus#1{}
"""


def with_styles(own: Macros) -> Macros:
    """A paper's own macros, among those of the styles."""
    allowed = {name: macro for name, macro in own.items() if name not in RESERVED}
    return _defined_in(DEFAULTS) | allowed | _defined_in(MARKUP)


@cache
def _defined_in(text: str) -> Macros:
    macros: Macros = {}
    take_definitions(text, macros, trusted=True)
    return macros
