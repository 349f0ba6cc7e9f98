"""Rules about formats and checks. None names a case or a model."""
