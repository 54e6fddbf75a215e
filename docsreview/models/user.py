from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """A person. A superuser is an admin of the whole site; everyone else has only their memberships."""
