"""The kernels that move the pieces of any built-in variant, as its `VariantTables` describe it."""
