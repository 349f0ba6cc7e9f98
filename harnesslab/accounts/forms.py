from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms

from harnesslab.accounts.models import USERNAME_TAKEN, Link, Token, User

PASSWORD_HELP = "At least 10 characters. Not a common password, only digits or close to your username."


class LoginForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match an active account.",
    }


class JoinForm(auth_forms.BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": auth_forms.UsernameField}
        help_texts = {"username": "Unaccented letters, digits and @ . + - _"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _shorten_help(self, "password")

    def clean_username(self) -> str:
        """Says it once, beside the field; the model's two unique constraints would each complain."""
        username = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=username).exists():
            raise forms.ValidationError(USERNAME_TAKEN)
        return username


class ResetForm(auth_forms.SetPasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _shorten_help(self, "new_password")


class PasswordChangeForm(ResetForm, auth_forms.PasswordChangeForm):
    pass


class InviteForm(forms.ModelForm):
    class Meta:
        model = Link
        fields = ["note", "role"]
        labels = {"note": "Who is it for? (optional)"}

    def __init__(self, inviter: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["role"] = forms.ChoiceField(choices=[(role.value, role.label) for role in inviter.invitable_roles])


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]
        labels = {"name": "What will use it?"}


def _shorten_help(form: forms.BaseForm, prefix: str) -> None:
    """Django's own help is an HTML list."""
    form.fields[f"{prefix}1"].help_text = PASSWORD_HELP
    form.fields[f"{prefix}2"].help_text = ""
