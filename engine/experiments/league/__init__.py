"""The league, which ranks agents over families of worlds."""
