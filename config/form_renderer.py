from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting


class _BootstrapField(forms.BoundField):
    def build_widget_attrs(self, attrs: dict[str, Any], widget: forms.Widget | None = None) -> dict[str, Any]:
        widget = widget or self.field.widget
        if isinstance(widget, forms.CheckboxInput | forms.RadioSelect):
            style = "form-check-input"
        else:
            style = "form-select" if isinstance(widget, forms.Select) else "form-control"
        return {
            **super().build_widget_attrs(attrs, widget),
            "class": style + " is-invalid" * bool(self.errors),
        }


class FormRenderer(TemplatesSetting):
    """Makes `{{ form }}` and `{{ form.name.as_field_group }}` come out in Bootstrap's markup."""

    form_template_name = "partials/form.html"
    field_template_name = "partials/field.html"
    bound_field_class = _BootstrapField
