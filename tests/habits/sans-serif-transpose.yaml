declare:
  matrix: {\Phi: [N, M]}
  vector: {t: N, w: M}
define: E_D(w) = \tfrac{1}{2} \lVert \bm{t} - \bm{\Phi}\bm{w} \rVert_2^2
steps: |
  \nabla_{\bm{w}} E_D(\bm{w}) = \bm{0} \\
  \Leftrightarrow \; \bm{\Phi}^{\mathsf{T}} \bm{\Phi} \bm{w} - \bm{\Phi}^{\intercal} \bm{t} = \mathbf{0} \\
  \Longleftrightarrow \bm{w} = \left( \bm{\Phi}^{\!\top} \bm{\Phi} \right)^{-1} \bm{\Phi}^{\rm T} \bm{t}
