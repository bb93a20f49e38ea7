from kgbuilder.text.segment import segment
