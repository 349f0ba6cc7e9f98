"""A run's evaluators set against an audit's rulings."""

from adjudication.reports.report import Report, build_report, build_reports

__all__ = ["Report", "build_report", "build_reports"]
