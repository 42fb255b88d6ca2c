"""Format 2: Para-NLW, in which the paraphraser alone says which word is the first substitute of another."""
