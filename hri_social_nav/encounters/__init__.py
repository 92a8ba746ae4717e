"""Formulas tied to tracks: their files, their signals, and the live monitor."""

from hri_social_nav.encounters.formula_file import load_formulas, save_formulas
from hri_social_nav.encounters.model import Encounter, FormulaSet
from hri_social_nav.encounters.monitor import EncounterMonitor

__all__ = ['Encounter', 'EncounterMonitor', 'FormulaSet', 'load_formulas', 'save_formulas']
