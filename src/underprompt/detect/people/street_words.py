"""The words of a street address, flattened and in lower case."""

from underprompt.detect.people.words import word_set

# After the street's name, as in "12 Oak Lane". The first set is rarely anything else.
ENGLISH = word_set(
    "street st road rd avenue ave lane ln boulevard blvd terrace crescent parkway pkwy highway hwy mews"
)
ENGLISH_PLAIN = word_set(
    "drive dr court ct place pl square sq close way circle cir gardens grove row alley trail"
)
_LANDSCAPE = word_set("""
    arcade bay beach bend bluff branch bridge brook burg bypass camp canyon cape causeway center centre
    chase cliff club common corner course cove creek crest crossing crossroad curve dale dam divide drive
    embankment end esplanade estate expressway extension fall ferry field flat ford forest forge fork fort
    freeway garden gateway glen green grove harbor harbour haven heights hill hollow inlet island isle
    junction key knoll lake land landing light lock lodge loop mall manor meadow mill mission motorway mount
    mountain neck orchard oval overpass parade park pass passage path pike pine plain point port prairie
    promenade quay ramp ranch rapid rest ridge rise river route run shoal shore skyway spring spur square
    station stream summit throughway trace track tunnel turnpike underpass union vale valley viaduct view
    village ville vista walk wall well wharf yard alleyway approach broadway concourse driveway plaza ride way
    wynd chowk ganj marg nagar
""")
# Everyday words that end a street's name only where something else shows an address.
ENGLISH_DOUBTFUL = _LANDSCAPE | {f"{word}s" for word in _LANDSCAPE | ENGLISH}
ENGLISH_ANY = ENGLISH | ENGLISH_PLAIN | ENGLISH_DOUBTFUL

# Before the street's name, as in "Calle Mayor 5".
LEADING = word_set("""
    calle avenida avda av avd paseo pso plaza pza plz carretera ctra travesia glorieta bulevar callejon pasaje
    rambla urbanizacion urb calzada carrer avinguda passeig placa rua praca travessa rodovia estrada kalea
    rue avenue boulevard bd impasse allee chemin quai viale piazza piazzale corso vicolo strada ul ulica aleja
    poligono blv bvar aleea soseaua bulevardul drumul plac pol pg trav trva gta pje psje avgda ptda cmno autovia
""")
LEADING_DOUBTFUL = word_set("""
    via camino ronda cuesta canada alameda carrera cra cl cll jiron privada prolongacion cerrada circuito
    diagonal diag transversal tr cr barrio acceso vial pasadizo andador retorno largo place route cours canale
    contrada borgo rotonda lugar aldea partida paraje finca residencial colonia costanilla corredera senda
    vereda bajada subida cami rda parque eje continuacion periferico
""")

# Types that are letters or particles unless a dot or a slash follows.
SHORT = word_set("c r p al pl")

# Between the name and the number, as in "Berliner Straße 7", or joined to the name: "Hauptstraße 7".
TRAILING = word_set("""
    strasse strase str weg platz gasse allee damm ufer ring straat laan plein gracht kade steeg dreef vej gade
    vaenget stravet vei veien vegen gate gata gatan vagen vag katu tie kuja tee utca ut utja ter korut cesta
    ulica braut straeti vegur sokak caddesi alle singel stien stigen polku kalea etorbidea
""")
JOINED = tuple(
    TRAILING - word_set("ut ter tee gate vag alle") | word_set("boulevard hof grand straede baan torget")
)

FLATS = word_set("apt apartment flat suite ste apartamento apto piso mz")
CORNERS = word_set("corner esquina")
BOXES = word_set("box apartado apdo postfach postbus psc apo fpo dpo")
POSTCODE_LABELS = word_set("zip zipcode postcode eircode postal cp plz cep")
LABELS = word_set("""
    address addr direccion domicilio domiciliado domiciliada adresse indirizzo endereco morada
    lives live living resides residing resident located vive vivo vivimos viven reside residente residencia
    dire sita sito situada situado ubicada ubicado
""")
# With a colon after one of these, a name is a street's even if it has no number.
FIELDS = word_set("address direccion domicilio street calle via plaza avenida colonia")
