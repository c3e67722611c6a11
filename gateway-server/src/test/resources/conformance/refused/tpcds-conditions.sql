q30 is refused by the analyzer
q36 is refused by the analyzer
q70 is refused by the analyzer
q86 is refused by the analyzer
