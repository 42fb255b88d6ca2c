"""What users do to a whole document: mark it, check it, plan and write its copies, and trace a leak."""
