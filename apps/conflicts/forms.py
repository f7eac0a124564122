from django import forms

MAX_RULES_LENGTH = 100_000


class ConflictForm(forms.Form):
    person = forms.CharField(
        label="Reviewer or chair", help_text="A name or an email address.", max_length=255
    )
    papers = forms.CharField(help_text="One id, or several with commas between them.", max_length=5000)
    reason = forms.CharField(required=False, max_length=500, help_text="Optional. Only chairs see it.")

    def clean_papers(self) -> list[str]:
        keys = [key.strip().lstrip("#") for key in self.cleaned_data["papers"].replace(";", ",").split(",")]
        if not any(keys):
            raise forms.ValidationError("Enter a paper's id.")
        return list(filter(None, keys))


class RulesForm(forms.Form):
    aliases = forms.CharField(
        label="Names and domains that are one institution",
        help_text="One institution a line, with semicolons between its names and domains.",
        widget=forms.Textarea({"rows": 8, "placeholder": "Elm University; EU Oslo; elm.edu; elm-labs.org"}),
        required=False,
        max_length=MAX_RULES_LENGTH,
    )
    ignored = forms.CharField(
        label="Institutions and domains that make no conflict",
        help_text="One a line: a local mail provider, say, or a national body whose institutes are separate. "
        "The large mail providers are ignored already.",
        widget=forms.Textarea({"rows": 3}),
        required=False,
        max_length=MAX_RULES_LENGTH,
    )
    years = forms.IntegerField(
        label="Years for which a joint publication counts",
        help_text="Besides this year.",
        min_value=0,
        max_value=100,
    )
