"""Conditions with exp, log, atan or pi. No method decides them all, so each may give up."""
