from django import forms
from django.contrib.auth.forms import BaseUserCreationForm

from apps.accounts.models import User


class AccountForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ["name", "email"]

    def clean_email(self) -> str:
        return self.cleaned_data["email"].lower()


class TokenForm(forms.Form):
    name = forms.CharField(label="What is the token for?", max_length=100)
