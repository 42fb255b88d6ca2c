"""Everyday words that have an exact sense in law or in a trade, and the cues that show a text to be of that field.

The lists are model-written. Each word stands for all the forms that share its stem.
"""

from typing import NamedTuple


class Field(NamedTuple):
    cues: frozenset[str]
    terms: frozenset[str]


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


# These carry legal force wherever they stand.
LEGAL_TERMS = _words(
    """
    arbitration confidential consent copyright covenant defamation defendant discrimination fraud fraudulent
    harassment hereby herein hereof indemnify indemnity infringe infringement irrevocable jurisdiction lawful lawfully
    liability liable licence license licensee licensor misconduct negligence negligent plaintiff retaliation statute
    statutory thereof trademark unauthorised unauthorized unlawful unlawfully waive waiver warranty wilful willful
    """
)
_LAW = Field(
    LEGAL_TERMS - {"confidential"} | _words("agreement attorney clause contract law legal officer pursuant tenant"),
    _words(
        """
        accept affiliate agent agree agreement amend amendment approval assign authorise authority authorize breach
        claim compensation comply consideration contract contractor damage default director disclose disclosure
        dispute duty employee employer entitle exclusive exclusively expense expire expressly fee guarantee harm
        illegal immediately injury intentional knowingly lease loss material materially notice notify obligation
        offence offense officer party penalty permission permit premises prohibit promptly property provision
        reasonable reasonably remedy represent representative responsible revoke sole solely substantial substantially
        suspend term terminate termination violate violation void warrant worker
        """
    ),
)
_COMPUTING = Field(
    _words(
        """
        api authentication aws backend browser cache cloud compiler cpu css database deploy deployment encryption git
        html http javascript json kubernetes linux malware python repository runtime server software sql url
        vulnerability
        """
    ),
    _words(
        """
        address application argument attack attribute branch bug call certificate class client cluster command commit
        component connection container directory disk domain driver element entry environment error event exception
        exploit failure fault feature field file flag folder function host image incident index instance interface
        issue job key library link load log memory merge message method model module network node object package
        parameter patch path permission pipeline platform port process program property query queue record release
        request resource response role route script service session signature stack state storage stream string table
        task test thread threat token traffic type update upgrade user value variable version volume warning
        """
    ),
)
_FINANCE = Field(
    _words(
        "accounting audit creditor debtor dividend fiscal investor invoice ledger lender mortgage payroll procurement "
        "revenue shareholder"
    ),
    _words(
        """
        account acquisition allowance asset award balance bid bond budget capital charge cost credit debt deposit
        earnings equity expenditure expense fee fund gain grant gross income interest loan loss margin maturity net
        option order payment premium price principal profit rate reserve return salary security share stock tax wage
        yield
        """
    ),
)
_MEDICINE = Field(
    _words("clinic clinical diagnosis dosage dose medication nurse physician prescription symptom vaccine"),
    _words(
        """
        acute admission adverse benign case chronic complication condition discharge disease disorder drug episode
        exposure failure illness infection injury mild moderate negative operation patient positive procedure reaction
        response serious severe sign stroke therapy treatment trial
        """
    ),
)
_STATISTICS = Field(
    _words("correlation hypothesis p-value regression statistical statistically theorem variance"),
    _words(
        """
        accuracy average bias confidence constant control deviation distribution effect error estimate factor
        frequency likelihood mean median normal outcome population power precision probability random sample
        significance significant significantly trial variable
        """
    ),
)
FIELDS = (_LAW, _COMPUTING, _FINANCE, _MEDICINE, _STATISTICS)
