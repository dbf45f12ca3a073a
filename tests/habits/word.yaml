define: SSE = ∑(yᵢ – b₀ – b₁xᵢ)²
steps: |
  ∂SSE/∂b₀ = –2∑(yᵢ – b₀ – b₁xᵢ)
  = –2(∑yᵢ – nb₀ – b₁∑xᵢ)
  = –2n(ȳ – b₀ – b₁x̄)
