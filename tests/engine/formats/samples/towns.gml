Creator "a test"
graph [
  directed 0
  node [ id 1 label "Ås" Longitude 10 Latitude 61 ]
  node [ id 2 label "Bra&#537;ov" Longitude 12 Latitude 61 ]
  node [ id 3 label "Cork, East" Longitude 12 Latitude 59 ]
  node [ id 4 label "Dél" Longitude 10 Latitude 59 ]
  node [ id 5 label "Évora" ]
  edge [ source 1 target 2 value 4.5 ]
  edge [ source 2 target 3 value 1250.25 ]
  edge [ source 1 target 4 value 2 ]
  edge [ source 4 target 1 value 9 ]
  edge [ source 4 target 3 value 1.3e3 ]
  edge [ source 2 target 4 value 0.75 ]
  edge [ source 3 target 5 value 3 ]
]
