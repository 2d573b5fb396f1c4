"""The steps of migration 0002. They spell their tables out, as the declared ones move on."""
