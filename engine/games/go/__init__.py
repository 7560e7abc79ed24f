"""Go, under Chinese, Japanese or Tromp-Taylor rules."""
