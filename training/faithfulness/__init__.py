"""The labelled rewordings, and the check of whole sentences that is fitted on them."""
