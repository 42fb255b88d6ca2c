r"""English phrases and word orders that keep a sentence's meaning. They are model-written.

An entry is `confidence pattern => template / template`, and may go on in indented lines. A pattern is a regular
expression over tokens, with these elements:

    word      that word, in any case     NN, V.D   a tag of the British National Corpus that starts so
    ~         any word or number         _         any token
    , \. \?   that punctuation           @name     one of CLASSES
    !( )      must not follow            a:( )     a part that the template carries as {a}
    #         a year                     [ ]       what is replaced

Rules combine when one lies inside a part that the other carries. So [ ] must cover whatever a rewrite leans on: the
"that" added after "said" needs the clause that follows.

In a template, {a:VBD} is the verb `a` in the form of that Penn tag. Confidences are estimates, not measurements.
"""

CLASSES = {
    "end": r"( \. | \! )? $",
    "stop": r"( , | \. | \? | \! | \; | $ )",
    "det": "AT0 | DPS | DT0",
    "noun": "NN | NP0",
    "np": "@det? ( CRD | ORD | AJ | NN | NP0 | POS ){0,5} @noun",
    "subject": "@np ( of @np )? | i | we | you | he | she | it | they | there",
    "finite": "V.D | V.Z | V.B | VM0",
    "be": "is | are | was | were",
    "pronoun": "he | she | it | they | him | her | them | his | its | their | this | these | so",
    "negation": "XX0 | no | never | neither | nor | only | without",
    "joint": "CJS | CJT | DTQ | PNQ | AVQ | but | that | than | respectively",
    # A word that opens no further clause, so that what moves past it still modifies the same verb.
    "plain": "!( V | TO0 | @joint | @negation ) ~",
    "unjoined": "!( with | and ) @plain",
    "verb": "AV0? @finite ( AV0? ( V.N | V.G | V.I ) ){0,2}",
    "clause": "!( PRP | CJC | AV0 ) @plain+ @verb @plain*",
    "nameless": "( !( @pronoun ) ~ )+",
    "words": "( ~ | , )+",
    "said": "said | says | added | reported | announced | explained | noted",
    "speaker": r"!( PRP | CJC | AV0 ) ( !( CJC ) @plain | \. ){1,8}",
    "occasion": "on? @day | in a ( statement | release | report ) | in an interview",
    "month": "january | february | march | april | may | june | july | august | september | october | november"
    " | december",
    "day": "monday | tuesday | wednesday | thursday | friday | saturday | sunday",
    "date": "in ( @month CRD? | ( early | late )? # ) | on ( @day | ( CRD @month | @month CRD ) ( ,? CRD )? )"
    " | ( last | next | this ) ( week | month | year | night ) | yesterday",
    "amount": r"\$ | CRD",
    "because": "because | after | before | when | if | unless | once | until",
    "although": "although | though | even though | whereas",
    "scene": "( in | on | at | near ) ( a | an | the ) ( AJ0 | NN1 ){0,2} ( field | street | court | beach | room"
    " | kitchen | park | sky | road | city | town | snow | ocean | water | grass | forest | yard | garden | restaurant"
    " | station | airport | market | zoo | sidewalk | slope | hill | lake | river | office | bathroom | area | day )",
    "singular": "( a | an | the | this | one | DPS )? ( ORD | AJ | NN1 | NP0 | POS ){0,4} ( NN1 | NP0 )",
    "plural": "( the | these | some | many | several | DPS )? ( CRD | ORD | AJ | NN1 | NP0 | POS ){0,4}"
    " ( NN2 | people )",
    # Verbs that read as well in the passive as in the active.
    "acted": "acquired | adopted | announced | appointed | approved | arrested | attacked | bought | built | captured"
    " | composed | confirmed | created | defeated | designed | destroyed | developed | directed | discovered"
    " | dismissed | established | filed | founded | hired | introduced | invented | issued | killed | launched"
    " | organized | produced | proposed | published | purchased | recorded | rejected | released | replaced | signed"
    " | sold | succeeded | supported | won | wrote",
    "place": "in | on | at | near | under | inside",
}

PATTERNS = r"""
# An opening adverbial moves to the end. A pronoun must not come before what it stands for.
0.95 ^ [ a:( @date ) ,? b:( @clause ) ] @end => {b} {a}
0.93 ^ [ a:( ( in | during | after | before | at | since | from ) @plain+ ) , !( ~* @pronoun | ~{15,} )
    b:( @clause ) ] @end => {b} {a}
0.93 ^ [ a:( @because ~+ ) , !( ~* @pronoun | then ) b:( @clause ) ] @end => {b} {a}
0.93 ^ [ a:( @because ( i | you | we ) ~+ ) , !( then ) b:( ( VM0 | DTQ | AVQ | V.B | V.Z ) ~+ ) ] \? $ => {b} {a}
0.95 ^ [ a:( ( @although | despite ) ~+ ) , !( ~* @pronoun ) b:( @subject ~+ ) ] @end => {b}, {a}
0.96 ^ [ a:( according to ~+ ) , b:( @nameless ) ] @end => {b}, {a}
0.95 ^ [ a:( however | meanwhile | for example | for instance | unfortunately ) , b:( @clause ) ] @end => {b}, {a}
0.92 ^ [ a:( ( for | with | under | on | by | at | in | after | during ) @plain+ ) , !( _* @pronoun )
    b:( @subject @verb @plain{0,8} ) ] @end => {b} {a}
0.93 ^ [ a:( @date ) ,? b:( @subject @verb ( @plain | , )* ) ] @end => {b} {a}

# A closing adverbial moves to the front.
0.92 ^ !( ~* ( later | earlier | early | late | PRP ) @date ) [ b:( @subject @verb @plain* ) a:( @date ) ]
    !( _* ( # | @date | and AV0? V ) ) ( , VVG | PRP ) => {a}, {b}
0.95 ^ !( ~* ( PRP | PRF | CJC | AJ0 | later | earlier | early | late ) @date @end )
    !( _* ( # | @date ) _* @date @end ) [ b:( @clause ) a:( @date ) ] @end => {a}, {b}
0.93 ^ !( ~* ( AV0 | CRD | NN2 | @day ) ,? ( when | after | before ) | ~* AV0 @because )
    [ b:( @clause ) ,? a:( @because !( VVG | VVN ) @nameless ) ] @end => {a}, {b}
0.92 ^ [ b:( @clause ) a:( during @np ) ] @end => {a}, {b}
0.95 ^ [ b:( @subject ~+ ) , a:( @although @nameless ) ] @end => {a}, {b}
0.96 ^ [ b:( @subject @words ) , a:( according to @nameless ) ] @end => {a}, {b}
0.92 ^ [ b:( ( how | what | where | can | should ) ~+ ) a:( ( if | when ) ( i | you | we ) ~+ ) ] \? $ => {a}, {b}
0.95 ^ [ a:( @subject ) b:( then | later | eventually | subsequently | currently | now ) c:( @finite ) ] => {b} {a} {c}
0.94 ^ [ a:( @subject @be ) b:( later | eventually | subsequently | originally | initially ) c:( VVN ) ]
    => {b}, {a} {c}
0.93 ^ [ there b:( is | are ) a:( !( no ) @np ) c:( @place the @np ) ] @end => {c} there {b} {a}

# Who said it comes last, or first.
0.96 ^ [ a:( @subject ( !( \" | \; | \: ) _ )+ ) , b:( @speaker @said @occasion? ) ] @end => {b} that {a}
0.96 ^ [ a:( \" ( !( \" ) _ )+ ) , c:( \" ) b:( @speaker @said @occasion? ) d:( \. ) ] $ => {b}, {a}{d}{c}
0.95 ^ [ b:( @speaker ( said | says ) @occasion? ) that? !( ( ~ | , )* @pronoun | @occasion | on )
    a:( @subject ~* @finite ( !( but ) ~ | , | \. )* ~ ) ] @end => {a}, {b}
0.94 ^ [ b:( ( he | she ) said ) that? a:( ( he | she | it | they ) @finite ( !( but ) ~ | , )* ) ] @end => {a}, {b}
0.95 [ c:( , \"? ) said a:( NP0{1,3} ) ] @end => {c} {a} said
0.95 [ c:( , \"? ) a:( NP0{1,3} ) said ] @end => {c} said {a}
0.93 [ c:( , \"? ) a:( @np ) ( said | says ) ] @end => {c} according to {a}
0.94 ^ [ a:( @np ) ( said | says ) that? !( @day | on | @pronoun ) b:( @subject @verb ) ]
    !( _* ( \" | but | and V ) ) => according to {a}, {b}
0.96 [ a:( said | says | believe | believes | think | thinks | announced ) !( that ) b:( @subject ) ] @finite
    => {a} that {b}
0.95 [ a:( said | says | believe | believes | think | thinks ) that ] @subject @finite => {a}

# The two sides of "and" change places, where nothing else can belong to only one of them.
0.92 ( PRP | PRF | VV | both ) [ a:( ( a | an ) AJ0? NN1{1,2} ) and b:( ( a | an ) AJ0? NN1{1,2} ) ] @end
    => {b} and {a}
0.92 ( with | for | of | about | between | VV ) [ a:( NN2 | NN1 ) and b:( NN2 ) ] @stop !( ~* respectively )
    => {b} and {a}
0.92 ( PRP | PRF | VV | both ) !( north | south | east | west | central )
    [ a:( the? NP0{1,3} ) and b:( NP0{1,3} | the ( AJ0 | NN1 | NP0 ){0,3} NP0 ) ] ( \. | \? ) $ => {b} and {a}
0.94 ^ @subject ( is | was ) [ a:( ( a | an | the ) @unjoined+ ) and b:( ( a | an | the ) @unjoined+ ) ] @end
    => {b} and {a}
0.94 ^ @subject [ a:( ( is | has | lies ) VVN? @unjoined+ ) and
    b:( ( is | has | lies ) VVN? !( ~* ( @pronoun | also ) ) @unjoined+ ) ] @end => {b} and {a}
0.92 ( NN | NP0 ) , !( north | south | east | west | central ) [ a:( NN{1,2} | NP0{1,2} ) ,? and
    b:( NN{1,2} | NP0{1,2} ) ] @end => {b} and {a}
0.92 @be [ a:( VVN ) and b:( directed | produced | written | operated | edited ) ] by => {b} and {a}
0.92 ^ [ a:( NP0{1,3} ) and b:( NP0{1,3} ) ] !( _* respectively ) V => {b} and {a}
0.92 ^ [ a:( ( a | an ) AJ0? NN1{1,2} ) and b:( ( a | an ) AJ0? NN1{1,2} ) ] V => {b} and {a}
0.90 @be !( black | red ) [ a:( AJ0 ) and b:( AJ0 ) ] @stop => {b} and {a}

# Active and passive.
0.92 ^ [ a:( @np ) b:( @acted ) c:( @singular ) ] ( @date | by CRD | @end ) => {c} was {b:VBN} by {a}
0.92 ^ [ a:( @np ) b:( @acted ) c:( @plural ) ] ( @date | @end ) => {c} were {b:VBN} by {a}
0.94 ^ [ a:( @np ( of @np )? ) ( was | were ) b:( VVN ) by c:( !( @date | CRD ) @np ( and @np )? ) ] ( @date | @end )
    => {c} {b:VBD} {a}
0.94 ^ [ it was b:( VVN ) by c:( !( CRD ) @np ) ] ( @date | @end ) => {c} {b:VBD} it
0.93 ^ [ a:( @np ) was b:( VVN ) by c:( @np ) and d:( VVN | VVD ) by e:( @np ) ] @end
    => {c} {b:VBD} {a} and {e} {d:VBD} it
0.95 VVN [ a:( @date ) b:( by @np ) ] @end => {b} {a}
0.95 VVN [ a:( by @np ) b:( @date ) ] @end => {b} {a}
0.95 ( born | died | founded | held | VVN ) [ a:( in NP0{1,3} ) b:( @date ) ] ( @end | and ) => {b} {a}
0.95 ( born | died | founded | held | VVN ) [ a:( @date ) b:( in NP0{1,3} ( , NP0{1,2} )? ) ] @end => {b} {a}

# What describes the subject goes before it, or after.
0.95 ^ [ a:( @subject ) ( was | is )
    b:( ( born | founded | located | built | established | educated ) ( @plain | , )+? ) ,? and c:( @verb ) ]
    => {b}, {a} {c}
0.95 ^ [ b:( ( born | founded | built | established | educated ) ( @plain | , )+ ) , a:( NP0{1,3} | he | she | it )
    c:( @finite ) ] => {a} was {b} and {c}
0.95 ^ [ a:( @np ) , b:( also? ( known as | called | located | based | founded | born ) @plain+ ) , c:( @finite ) ]
    => {b}, {a} {c}
0.93 ^ [ a:( NP0{1,4} ) , b:( ( a | an ) @plain+ ) , c:( @finite ) ] => {b}, {a}, {c}
0.93 ^ [ a:( NP0{1,4} ) ( is | was ) c:( ( a | an ) @plain+? ) ,? who d:( @finite ( ~ | , )+ ) ] @end
    => {a}, {c}, {d}

# Relative clauses, particles and possessives.
0.95 [ a:( NN ) ( that | which | who ) ( is | are ) b:( VVG ) ] => {a} {b}
0.94 [ a:( @noun , ) which @be b:( VVN ) ] PRP => {a} {b}
0.95 ^ [ a:( ( a | an ) AJ0{0,2} NN1{1,2} ) b:( VVG ) ] !( VVG ) ( !( @finite | CJC ) ~ )+ @end => {a} is {b}
0.94 ^ [ a:( ( a | an ) @singular ) is b:( VVG ) ] => there is {a} {b}
0.94 ^ ( a | an ) @singular [ is b:( !( going | getting | laying ) VVG ) ] ( !( VVG ) ~ )* @end => {b:VBZ}
0.94 ^ [ a:( ( a | an ) AJ0{0,2} NN1{1,2} ) b:( !( going | getting | laying ) VVG ) ] ( !( V | CJC ) ~ )+ @end
    => {a} {b:VBZ}
0.95 ^ [ a:( CRD @plural ) b:( VVG ) ] ( !( V | CJC ) ~ )+ @end => {a} are {b}
0.93 ^ [ a:( ( a | an ) AJ0{0,2} NN1{1,2} ) b:( VVG @unjoined* ) c:( @scene ) ] @end => {c}, {a} is {b}
0.93 ^ [ a:( CRD @plural ) b:( VVG @unjoined* ) c:( @scene ) ] @end => {c}, {a} are {b}
0.93 ^ [ a:( @np ( of @np )? ( @be VVG | VVZ | VVB ) @unjoined* ) c:( @scene ) ] @end => {c}, {a}
0.94 ^ [ a:( @np ( @be VVG | VVZ | VVB | VVD ) @plain* ) c:( while VVG @plain* ) ] @end => {c}, {a}
0.93 ^ [ a:( ( a | an ) AJ0{0,2} NN1{1,2} ) b:( VVG @plain* ) c:( while VVG @plain* ) ] @end => {c}, {a} is {b}
0.93 ^ [ a:( ( a | an ) AJ0{0,2} NN1{1,2} ) b:( VVG? ( next to | beside ) ) c:( ( a | an ) AJ0{0,2} NN1{1,2} ) ] @end
    => {c} {b} {a}
0.94 ^ [ there is a:( ( a | an ) AJ0{0,2} NN1{1,2} ) b:( VVG ) ] => {a} is {b}
0.93 ^ [ a:( NP0{1,4} ) b:( is | was ) c:( the @plain+ ) ] @end => {c} {b} {a}
0.92 [ a:( VV ) b:( up | down | off ) c:( DPS NN ) ] ( @stop | in | to ) => {a} {c} {b}
0.90 [ the a:( company | city | country | team | group | film | school | government | band ) 's
    b:( AJ0{0,1} NN{1,2} ) ] ( @stop | @finite ) => the {b} of the {a}

# Questions.
0.96 ^ [ how do ] ( i | we ) => how can
0.95 ^ [ how can ] ( i | we ) VVI => how do
0.93 ^ [ how ( do | can ) i ] !( ~* ( CJC | , | am | not ) ) VVI => what can I do to / what is a way for me to
0.94 ^ [ how ( do | can ) ( you | one ) ] !( feel | think | know | like | ~* ( CJC | , ) ) VVI => what is a way to
0.95 ^ [ what are the best ways to ] !( be ) V => what are the most effective ways to
0.95 ^ [ what ( is | 's ) the best ] way => what is the most effective
0.95 ^ [ what ( is | are ) the ( difference | differences ) between a:( @plain+ and @plain+ ) ] \? $
    => how do {a} differ
0.95 ^ [ what does a:( !( it | that ) _+ ) mean ] \? $ => what is the meaning of {a} / what is meant by {a}
0.95 ^ [ what is ( the meaning of | meant by ) !( life ) a:( _+ ) ] \? $ => what does {a} mean
0.94 ^ [ what are some ] ( AJ | NN2 | of the ) => what are a few / can you name some
0.94 ^ [ what ] ( is | are ) the ( best | most ) !( way | ways ) => which
0.94 ^ [ which ] ( is | are ) the ( best | most ) !( ~* ( or | , ) ) => what
0.94 ^ [ is it possible to ] !( ~* ( my | i | me ) ) V => is there a way to
0.95 ^ [ is there ( a | any ) way to ] => is it possible to
0.95 ^ [ what do you think ( about | of ) ] => what is your opinion of
0.95 ^ [ what is your ( opinion | view | take ) ( on | of | about ) ] => what do you think of
0.95 ^ [ what is it like to ] => how does it feel to
0.95 ^ [ how does it feel to ] => what is it like to
0.94 ^ [ why a:( is | are | was | were ) b:( @subject ) c:( ( so | not )? ( AJ | VVN | VVG ) ~* ) ] \? $
    => why is it that {b} {a} {c}
0.94 ^ [ why do a:( ( some | many | most )? AJ0? ( NN2 | people ) | i | we | you ) ] !( not ) V => why is it that {a}
0.94 ^ [ how much does a:( !( it ) @np ) cost ] \? $ => what is the cost of {a}
0.94 ^ [ what would happen if ] => what would be the result if
0.95 ^ [ ( what | which ) b:( is | are ) c:( the ( best | most AJ0 | AJS ) ) !( way | ways | thing | things )
    a:( ( AJ0 | NN ){0,2} NN ) ] ( \? | ( for | in | on | to | about ) ( !( @finite ) ~ )+ \? ) $ => which {a} {b} {c}
0.94 ^ [ what are some good !( ways ) a:( ( AJ0 | NN ){0,2} NN2 ) ] ( \? | for | to ) => which {a} are good
0.94 ^ [ can i ] !( ~* ( CJC | , ) ) V => is it possible for me to
0.94 ^ [ can we ] !( ~* ( CJC | , ) ) V => is it possible for us to
0.94 ^ [ should i ] !( ~* ( CJC | , ) ) V => is it advisable for me to
0.93 ^ [ why ] ( do | does | did | is | are ) !( not | n't ) => for what reason
0.94 ^ [ how will a:( @plain+ ) affect b:( @plain+ ) ] \? $ => what effect will {a} have on {b}
0.94 ^ [ what is it like a:( VVG ) ] => how does it feel to {a:VB}
0.94 ^ [ what causes a:( @np ( of @np )? ) ] \? $ => what is the cause of {a}
0.94 ^ [ what is the reason ( for | behind ) ] => what explains
0.94 ^ [ where can i ( get | find ) ] @det => where do I find

# Quantity.
0.96 [ ( a lot of | lots of ) ] AJ0? ( NN2 | people ) => many / plenty of
0.94 !( how | so | too | as | the | DPS | that ) ~ [ many ] AJ0? ( NN2 | people ) => a lot of / numerous
0.94 ^ [ many ] AJ0? ( NN2 | people ) => a lot of / numerous
0.96 [ a number of ] AJ0? NN2 => several
0.95 ( ^ | PRP | VV ) [ several ] AJ0? ( NN2 | people ) => a number of
0.95 [ a ( variety | range ) of ] AJ0? NN2 => various
0.93 [ a bunch of ] AJ0? people => a group of
0.94 [ a couple of ] ( days | weeks | months | years | hours | times | people ) => a few
0.96 [ most of ] the NN2 => the majority of
0.96 [ the majority of ] the => most of
0.96 ( ^ | VV | PRF | by | at | for | with | to ) [ more than ] @amount => over
0.93 ( ^ | VB | PRF | by | for | with | to ) [ over ] @amount => more than
0.95 ( ^ | VB | PRF | by | at | for | or | to | rose | fell ) [ about ] @amount => roughly / approximately / around
0.96 [ ( approximately | roughly ) ] @amount => about / around
0.96 [ nearly ] ( @amount | all | every ) => almost
0.96 [ almost ] ( @amount | all | every ) => nearly
0.96 CRD NN? [ per ] ( share | day | week | month | year ) => a
0.95 ( cents | CRD ) [ a ] share => per
0.95 [ every ] ( day | week | month | year ) => each
0.95 [ all of ] ( the | DPS ) => all

# Place and time.
0.96 ( NN | V | ^ ) [ next to ] ( @det | NN | each other ) => beside / alongside
0.96 [ beside ] !( the point ) @det => next to
0.94 ( NN | V ) [ near ] ( @det | NP0 ) => close to
0.95 ( NN | V ) [ close to ] ( AT0 | NP0 ) => near
0.94 ( NN | VV ) [ on top of ] ( a | an | the ) => atop / on
0.95 ( man | woman | boy | girl | person | people | men | women ) [ in ] ( a | an )? AJ0{0,2} ( shirt | suit | dress
    | jacket | coat | uniform ) => wearing
0.94 ( NN | VV ) [ in ] ( a | the ) ( bowl | box | basket | room | kitchen | bathroom | building | cage ) @stop
    => inside
0.96 [ atop ] => on top of
0.95 [ ( underneath | beneath ) ] @det => under
0.95 [ inside of ] @det => inside
0.95 [ outside of ] ( @det | NP0 ) => outside
0.94 [ in the middle of ] ( a | the ) ( room | field | street | road | table | city | town ) => in the center of
0.94 ( walking | riding | driving | traveling | walks | rides | drives ) [ down ] ( a | the ) AJ0? ( street | road
    | sidewalk | path ) => along
0.96 [ ( all over | around | across | throughout ) the world ] @stop => worldwide
0.96 [ prior to ] => before
0.94 [ before ] ( VVG | the @plain+ @stop ) => prior to
0.94 ( ^ | , | V ) [ after ] ( the | his | her | their ) ( war | death | election | retirement | release ) => following
0.96 [ the following ] ( day | week | month | year | season ) => the next
0.96 [ a year earlier ] => a year before
0.95 [ ( right now | at the moment | at present ) ] @stop => at this time
0.95 @be [ currently ] => now / at present
0.95 [ ( afterwards | afterward ) ] => after that
0.95 ( @subject | @be ) [ later ] VV => subsequently
0.96 [ subsequently ] => later
0.94 @be [ originally ] VVN => initially
0.96 [ so far ] ( @stop | V ) => to date
0.95 [ from time to time ] => now and then

# Connectives.
0.94 ^ [ a:( @subject ~* @finite ( !( @joint ) ~ )* ) , but b:( @subject @verb ) ] => although {a}, {b}
0.94 ^ [ a:( @subject ~* @finite ( !( @joint ) ~ )* ) , so b:( @subject @verb ) ] => because {a}, {b}
0.94 ^ [ a:( @clause ) b:( in order to V.I @plain* ) ] @end => {b}, {a}
0.97 [ in order to ] => to
0.96 !( just | only ) ~ [ because of ] => due to / owing to
0.94 ( ^ | VV | NN | , ) [ due to ] ( @det | NN | AJ ) => because of / as a result of
0.95 [ as a result of ] => because of
0.95 [ as a result ] , => consequently
0.96 ( ^ | , ) [ ( although | though ) ] @subject => even though
0.96 [ even though ] => although
0.96 [ despite ] => in spite of
0.96 [ in spite of ] => despite
0.96 [ for example ] @stop => for instance
0.96 [ for instance ] @stop => for example
0.95 ^ [ ( in addition | moreover | furthermore | additionally ) ] , => also / what is more
0.93 ^ [ however , ] @subject => but
0.93 ^ [ but ] @subject => however,
0.95 [ therefore ] => thus
0.95 NN2 ,? [ such as ] => like
0.94 NN [ as well as ] ( @det | NN | NP0 ) ( !( @finite ) _ )* $ => and also
0.96 [ instead of ] ( @det | NN | VVG ) => rather than
0.96 [ compared with ] => compared to
0.96 [ compared to ] @amount => compared with
0.96 [ ( with regard to | in regard to | with respect to ) ] => regarding
0.95 ( information | questions | details | concerns ) [ about ] => regarding
0.95 [ ( apart | aside ) from ] => other than
0.95 ( know | ask | asked | wonder | see | check | tell ) [ if ] @subject => whether
0.96 [ someone ] => somebody
0.96 [ anyone ] => anybody
0.96 [ everyone ] => everybody
0.96 [ each other ] !( NN ) => one another

# Verb phrases.
0.96 @be [ located ] PRP => situated
0.94 [ is ( located | situated ) ] ( in | on | near | between | CRD ) => lies
0.94 ( ^ | @be | , ) also? [ known as ] => referred to as / called
0.95 NN [ full of ] => filled with
0.95 NN [ filled with ] !( CRD ) => full of
0.95 NN [ covered in ] => covered with
0.94 NN [ covered with ] => covered in
0.94 ( man | woman | boy | girl | person | child | people | men | women ) [ wearing ] ( a | an )? AJ0{0,2} ( shirt
    | suit | dress | jacket | coat | uniform ) => dressed in
0.95 [ dressed in ] => wearing
0.93 ( man | woman | boy | girl | person | people | men | women ) @be? [ sitting ] ( at | on | in ) => seated
0.95 [ ( is | are ) able to ] => can
0.94 [ ( was | were ) able to ] => managed to
0.95 [ plans to ] V.I => intends to
0.95 [ consists of ] => is made up of
0.95 [ took place ] => occurred / happened
0.95 [ takes place ] => occurs / happens
0.95 [ took part in ] => participated in
0.95 [ take part in ] => participate in
0.95 [ participated in ] => took part in
0.95 [ participate in ] => take part in
0.95 [ returned to ] NP0 => went back to
0.95 [ went back to ] => returned to
0.95 [ find out ] ( if | whether | how | what | who | why ) => learn
0.94 [ get rid of ] => eliminate
0.95 [ make ] money => earn
0.95 [ earn ] money => make
0.95 [ make sure ] ( that | @subject ) => ensure
0.95 [ prepare for ] => get ready for
0.95 [ getting ready to ] => preparing to
0.95 [ preparing to ] => getting ready to
0.94 [ was born and raised ] => was born and brought up
0.94 ( a | an ) AJ0? NN1 [ called ] ( NP0 | \" | \` ) => known as
0.95 [ is part of ] the => forms part of
0.95 [ is a member of ] the => belongs to
"""
