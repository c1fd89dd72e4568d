// Adds the editable fields to a record's card, and a repair to a finding's.
