"""Reading `/metrics`."""

from prometheus_client.parser import text_string_to_metric_families


def metrics_of(client, headers=None):
    """Each sample's value, under its name and any labels' values, such as `turns_total busy`."""
    text = client.get("/metrics", headers=headers).raise_for_status().text
    return {
        " ".join([sample.name.removeprefix("hornbook_"), *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
