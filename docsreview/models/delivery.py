from django.db import models


class Delivery(models.Model):
    """A webhook's message that has been acted on, so that its repeat is not."""

    repository = models.ForeignKey("Repository", models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["repository", "key"], name="one_row_for_a_delivery")]
