r"""Other ways to put a request, in the notation of `pattern_table.py`. They are model-written.

In running prose an order is the reader's to carry out, and "I want to" would change that. So only augmentation, whose
texts stand alone, uses them.
"""

REQUEST_PATTERNS = r"""
# An order becomes a wish.
0.9 ^ [ please? a:( book | reserve | add | put | rate | find | search | watch | see | make | get | cancel | change ) ]
    !( me | us ) ~ => I want to {a} / I would like to {a}
0.9 ^ [ please? a:( give | turn | incorporate | insert | mark | check | include | order | look | listen | use |
    open | delete | close ) ] !( me | us ) ~
    => I want to {a} / I would like to {a}
0.9 ^ [ please? a:( play | show | tell | help | explain | ( book | find | get | give ) ( me | us ) ) ] ~
    => I want you to {a} / I would like you to {a}
0.9 ^ [ please? play me? ] ~ => I want to hear / let me listen to
0.9 ^ [ please? ( find me? | search for | look for | look up ) ] !( out ) ~ => I am looking for / help me find
0.9 ^ [ please? show me? ] !( how ) ~ => I want to see / let me see
0.9 ^ [ please? tell me ] ~ => I want to know / let me know
0.9 ^ i [ want ] ~ => would like
0.9 ^ i [ would like ] ~ => want
0.9 ^ i [ ( want | would like ) to ] V => am looking to
0.9 ^ i [ need ] !( to ) ~ => require / am in need of
0.9 ^ i [ give ] ~ => want to give / would like to give
0.9 ^ [ ( can | could | would | will ) you ] V => is it possible for you to / are you able to

# A question is asked within another.
0.9 ^ [ a:( @asks ) b:( @auxiliary ) c:( @subject ) ] !( \? | $ | @noun | PRF | XX0 )
    => do you know {a} {c} {b} / can you tell me {a} {c} {b}
0.9 ^ [ a:( @asks ) b:( is | are ) c:( !( VVN | VVG | AJ0 @stop | there | it ) @plain+ ) ] \?? $
    => do you know {a} {c} {b} / can you tell me {a} {c} {b}
0.9 ^ [ !( how do i ) a:( @asks ) do c:( @subject ) ] AV0? V
    => do you know {a} {c} / can you tell me {a} {c}
0.9 ^ [ a:( @asks ) does c:( @subject ) v:( !( be ) V ) ]
    => do you know {a} {c} {v:VBZ} / can you tell me {a} {c} {v:VBZ}
0.9 ^ [ a:( @asks ) did c:( @subject ) v:( V ) ]
    => do you know {a} {c} {v:VBD} / can you tell me {a} {c} {v:VBD}
0.9 ^ [ a:( ( what | which ) @noun{0,2} | how many @noun ) b:( @auxiliary ) ] ( VVN | VVG | AJ0 @stop )
    => do you know {a} {b} / can you tell me {a} {b}
0.9 ^ [ a:( ( what | which ) ( AJ0 | @noun ){0,2} @noun ) ] ( VVB | VVZ | is VVG )
    => do you know {a} / can you tell me {a}
0.9 ^ [ ( whats | what 's ) c:( @subject ) ] ( PRP | @stop ) => do you know {c} / can you tell me {c}
0.9 ^ [ why b:( @auxiliary ) c:( @subject ) ] not => do you know why {c} {b} / can you tell me why {c} {b}
0.9 ^ [ a:( how | where ) ( do | can ) i ] V
    => do you know {a} to / can you tell me {a} to
0.9 ^ [ how ( do | can ) i ] V => what is the way to / what are the steps to
0.9 ^ !( ( can | could | will | would ) you ) [ b:( @auxiliary ) c:( @subject ) ] !( @noun | PRF | XX0 ) ~
    => do you know if {c} {b} / can you tell me if {c} {b}
0.9 ^ [ do c:( @subject ) ] !( know ) AV0? V => can you tell me if {c}
0.9 ^ [ does c:( @subject ) v:( V ) ]
    => do you know if {c} {v:VBZ} / can you tell me if {c} {v:VBZ}
0.9 ^ [ can i ] V => am I able to / is it possible to
"""
