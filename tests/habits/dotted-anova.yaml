define:
  - SS_{\text{within}} = \sum_{i=1}^k \sum_{j=1}^{n_i} (Y_{ij} - \overline{Y}_{i.})^2
steps: |
  SS_{\text{within}} &= \sum_{i=1}^k \left( \sum_{j=1}^{n_i} Y_{ij}^2 - n_i \overline{Y}_{i.}^2 \right) \\
  &= \sum_{i=1}^k \sum_{j=1}^{n_i} Y_{ij}^2 - \sum_{i=1}^k n_i \overline{Y}_{i.}^{\,2}
