steps: |
  \sum_{i=1}^{a} \sum_{j=1}^{b} (y_{ij} - \bar{y}_{\bullet\bullet})^2 &= b \sum_{i=1}^{a} (\bar{y}_{i\bullet} - \bar{y}_{\bullet\bullet})^2 + a \sum_{j=1}^{b} (\bar{y}_{\bullet j} - \bar{y}_{\bullet\bullet})^2 + \sum_{i=1}^{a} \sum_{j=1}^{b} (y_{ij} - \bar{y}_{i\bullet} - \bar{y}_{\bullet j} + \bar{y}_{\bullet\bullet})^2
