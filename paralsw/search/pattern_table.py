r"""English word orders and forms of question that keep a sentence's meaning. They are model-written.

An entry is `confidence pattern => template / template`, and may go on in indented lines. A pattern is a regular
expression over tokens, with these elements:

    word      that word, in any case     NN, V.D   a tag of the British National Corpus that starts so
    ~         any word or number         _         any token
    , \. \?   that punctuation           @name     one of CLASSES
    !( )      must not follow            a:( )     a part that the template carries as {a}
    #         a year                     [ ]       what is replaced

Rules combine when one lies inside a part that the other carries. So [ ] must cover whatever a rewrite leans on: the
"that" added after "said" needs the clause that follows.

In a template, {a:VBD} is the verb `a` in the form of that Penn tag. Confidences are estimates, for where no
model judges the result.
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
    # A stretch with no comma or divider in it.
    "run": r"( !( , | \; | \: | \— | \– | \- | \. | \! | \? ) _ )+",
    "refers": "he | she | it | they | him | her | them | his | their | such",
    "main": "!( then | so | CJC | ~{0,3} @refers ) @run ( , !( but | so | which | CJC @subject @finite ) @run )*",
    "setting": "if | when | once | unless | before | after | because | until | whenever | as soon as",
    "command": "please? ( VVB | VVI ) | ( you | we | i ) VM0 AV0? VVI",
    "object": r"( !( @joint | @negation | @finite | TO0 ) ( ~ | \" ) ){2,}",
    "tail": "!( _* @refers ) @run",
    "takes_to": "want | need | ask | tell | allow | help | get | expect | encourage | invite | require | enable | like"
    " | able | free | how | way | ways | time | option | ability | right | permission | opportunity | reason | try",
    "asks": "why | where | when | ( what | which ) @noun{0,2} | how ( much | many ) @noun? | how ( long | AJ0 )?",
    "auxiliary": "@be | am | will | can | should | has | have | would | could",
    "aside": "however | for example | for instance | therefore | in fact | of course | in addition | similarly",
}

PATTERNS = r"""
# An opening adverbial moves to the end. A pronoun must not come before what it stands for.
0.95 ^ [ a:( @date ) ,? b:( @clause ) ] @end => {b} {a}
0.82 ^ [ a:( @setting @run ) , !( ~* @setting ) b:( @main ) ] @end => {b} {a}
0.82 ^ [ a:( ( ( in order )? to V.I | for more | as ( i | we | you ) ) @run? ) , !( ~* @negation ) b:( @main ) ] @end
    => {b} {a}
0.82 ^ !( @aside | for more | in ( other | general | short | particular | contrast | turn ) | on the other | at least )
    [ a:( ( in | during | at | since | from | for | with | under | on | by | through ) @run ) ,
    !( ~* @negation ) b:( @main ) ] @end => {b} {a}
0.93 ^ [ a:( @aside ) , b:( @np ( of @np )? ) c:( @finite ) ] => {b}, {a}, {c}
0.93 ^ [ a:( @because ( i | you | we ) ~+ ) , !( then ) b:( ( VM0 | DTQ | AVQ | V.B | V.Z ) ~+ ) ] \? $ => {b} {a}
0.82 ^ [ a:( ( @although | despite | while | since ) @run ) , b:( @main ) ] @end => {b}, {a}
0.96 ^ [ a:( according to ~+ ) , b:( @nameless ) ] @end => {b}, {a}
0.95 ^ [ a:( however | meanwhile | for example | for instance | unfortunately ) , b:( @clause ) ] @end => {b}, {a}
0.93 ^ [ a:( @date ) ,? b:( @subject @verb ( @plain | , )* ) ] @end => {b} {a}

# A closing adverbial moves to the front.
0.92 ^ !( ~* ( later | earlier | early | late | PRP ) @date ) [ b:( @subject @verb @plain* ) a:( @date ) ]
    !( _* ( # | @date | and AV0? V ) ) ( , VVG | PRP ) => {a}, {b}
0.95 ^ !( ~* ( PRP | PRF | CJC | AJ0 | later | earlier | early | late ) @date @end )
    !( _* ( # | @date ) _* @date @end ) [ b:( @clause ) a:( @date ) ] @end => {a}, {b}
0.82 ^ !( PRP | CJC | !( please ) AV0 | _* ( AV0 | CRD | CJC | PRP | know | see | ask | check | @be ) ,? @setting )
    [ b:( ( !( @joint | @negation ) ~ ){2,} ) ,? a:( @setting !( _* @refers ) @run ) ] @end => {a}, {b}
0.82 ^ !( ~* @takes_to ~{0,3} to V.I ) [ b:( ( @command | @subject @verb ) @object ) a:( ( in order )? to V.I @tail ) ]
    @end => {a}, {b}
0.82 ^ [ b:( ( @command | @subject @verb ) @object )
    a:( ( for more | by VVG | during | through | throughout | at the end | as part of | in the ) @tail ) ] @end
    => {a}, {b}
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
0.82 ( PRP | PRF | VV | DPS | the | these ) [ a:( NN ) c:( and | or ) b:( !( others | vice ) NN ) ] ( @stop |
    @finite | to )
    !( _* respectively ) => {b} {c} {a}
0.82 ( PRP | PRF | VV | DPS | the ) [ a:( NN | AJ0 NN ) , b:( !( other ) ( NN | AJ0 NN ) ) ] ( , @plain{1,3} )* ,
    ( and | or ) !( _* respectively ) => {b}, {a}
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
0.82 ( V | AT0 | PRP | PRF | DPS ) !( black | red ) [ a:( AJ0 ) c:( and | or ) b:( !( other ) AJ0 ) ] ( @stop | NN )
    => {b} {c} {a}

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

# A connective changes sides.
0.94 ^ [ a:( @subject ~* @finite ( !( @joint ) ~ )* ) , but b:( @subject @verb ) ] => although {a}, {b}
0.94 ^ [ a:( @subject ~* @finite ( !( @joint ) ~ )* ) , so b:( @subject @verb ) ] => because {a}, {b}
0.94 ^ [ a:( @clause ) b:( in order to V.I @plain* ) ] @end => {b}, {a}
"""
