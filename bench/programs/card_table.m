// A card game written as an application is: models with properties, weak delegates with optional
// methods, a singleton, categories, completion blocks, copying, errors, notifications, an observed
// score and a serial queue. It loses most of the optimiser's facts.
#import <Foundation/Foundation.h>

#include "measure.h"

typedef NS_ENUM(NSInteger, Suit) { Clubs, Diamonds, Hearts, Spades };

static NSNotificationName const TrickEnded = @"TrickEnded";
static NSErrorDomain const RulesDomain = @"Rules";

// MARK: Categories

@interface NSArray<Element> (Functional)
- (NSArray<Element> *)selecting:(BOOL (^)(Element))test;
- (Element)leastBy:(NSInteger (^)(Element))measure;
- (NSInteger)sumOf:(NSInteger (^)(Element))measure;
@end

@implementation NSArray (Functional)
- (NSArray *)selecting:(BOOL (^)(id))test {
    NSMutableArray *chosen = [NSMutableArray array];
    for (id element in self)
        if (test(element)) [chosen addObject:element];
    return chosen;
}
- (id)leastBy:(NSInteger (^)(id))measure {
    __block id least = nil;
    __block NSInteger best = NSIntegerMax;
    [self enumerateObjectsUsingBlock:^(id element, NSUInteger index, BOOL *stop) {
        NSInteger value = measure(element);
        if (value < best) best = value, least = element;
    }];
    return least;
}
- (NSInteger)sumOf:(NSInteger (^)(id))measure {
    NSInteger sum = 0;
    for (id element in self) sum += measure(element);
    return sum;
}
@end

// MARK: Chance

@interface Dice : NSObject
@property(class, readonly) Dice *shared;
@property uint32_t seed;
- (NSUInteger)below:(NSUInteger)limit;
@end

@implementation Dice
+ (Dice *)shared {
    static Dice *shared;
    static dispatch_once_t once;
    dispatch_once(&once, ^{ shared = [self new]; });
    return shared;
}
- (NSUInteger)below:(NSUInteger)limit {
    uint32_t seed = self.seed, roll = next_random(&seed);
    self.seed = seed;
    return roll % limit;
}
@end

@implementation NSMutableArray (Shuffling)
- (void)shuffle {
    for (NSUInteger left = self.count; left > 1; left--)
        [self exchangeObjectAtIndex:left - 1 withObjectAtIndex:[Dice.shared below:left]];
}
@end

// MARK: Cards

@interface Card : NSObject <NSCopying>
@property(nonatomic, readonly) Suit suit;
@property(nonatomic, readonly) NSInteger rank, penalty;
+ (instancetype)cardWithRank:(NSInteger)rank suit:(Suit)suit;
- (NSComparisonResult)compare:(Card *)other;
@end

@interface Heart : Card
@end
@interface BlackQueen : Card
@end

@implementation Card
+ (instancetype)cardWithRank:(NSInteger)rank suit:(Suit)suit {
    Class kind = suit == Hearts ? Heart.class : suit == Spades && rank == 12 ? BlackQueen.class : self;
    Card *card = [kind new];
    card->_rank = rank, card->_suit = suit;
    return card;
}
- (NSInteger)penalty {
    return 0;
}
- (NSComparisonResult)compare:(Card *)other {
    NSInteger difference = self.suit != other.suit ? self.suit - other.suit : self.rank - other.rank;
    return (difference > 0) - (difference < 0);
}
- (BOOL)isEqual:(id)other {
    return [other isKindOfClass:Card.class] && [self compare:other] == NSOrderedSame;
}
- (NSUInteger)hash {
    return self.suit * 16 + self.rank;
}
- (id)copyWithZone:(NSZone *)zone {
    return self;
}
@end

@implementation Heart
- (NSInteger)penalty {
    return 1;
}
@end

@implementation BlackQueen
- (NSInteger)penalty {
    return 13;
}
@end

@class Player;

@interface Play : NSObject
@property(nonatomic, strong) Card *card;
@property(nonatomic, weak) Player *player;
@end
@implementation Play
@end

@interface Trick : NSObject <NSCopying>
@property(nonatomic, copy) NSArray<Play *> *plays;
@property(nonatomic, readonly) Card *lead;
@property(nonatomic, readonly) Play *highest;
@property(nonatomic, readonly) NSInteger penalty;
- (Trick *)adding:(Card *)card by:(Player *)player;
@end

@implementation Trick
- (Card *)lead {
    return self.plays.firstObject.card;
}
- (Play *)highest {
    Suit led = self.lead.suit;
    return [self.plays leastBy:^(Play *play) { return play.card.suit == led ? -play.card.rank : 0; }];
}
- (NSInteger)penalty {
    return [self.plays sumOf:^(Play *play) { return play.card.penalty; }];
}
- (id)copyWithZone:(NSZone *)zone {
    Trick *copy = [[self.class allocWithZone:zone] init];
    copy.plays = self.plays ?: @[];
    return copy;
}
- (Trick *)adding:(Card *)card by:(Player *)player {
    Play *play = [Play new];
    play.card = card, play.player = player;
    Trick *longer = [self copy];
    longer.plays = [longer.plays arrayByAddingObject:play];
    return longer;
}
@end

// MARK: Players

@protocol Strategy <NSObject>
- (Card *)chooseFrom:(NSArray<Card *> *)legal in:(Trick *)trick for:(Player *)player;
@optional
- (void)sawTrick:(Trick *)trick;
- (void)handBegan;
@end

@interface Player : NSObject
@property(nonatomic, copy) NSString *name;
@property(nonatomic, strong) id<Strategy> strategy;
@property(nonatomic, strong) NSMutableArray<Card *> *hand;
@property(nonatomic, weak) Player *left;
@property NSInteger score;
@end

@implementation Player
- (instancetype)initWithName:(NSString *)name strategy:(id<Strategy>)strategy {
    if ((self = [super init])) {
        _name = [name copy], _strategy = strategy, _hand = [NSMutableArray array];
        [NSNotificationCenter.defaultCenter addObserver:self selector:@selector(trickEnded:) name:TrickEnded object:nil];
    }
    return self;
}
- (void)dealloc {
    [NSNotificationCenter.defaultCenter removeObserver:self];
}
- (void)trickEnded:(NSNotification *)notice {
    if ([self.strategy respondsToSelector:@selector(sawTrick:)]) [self.strategy sawTrick:notice.userInfo[@"trick"]];
}
- (void)takeTurnIn:(Trick *)trick then:(void (^)(Card *))completion {
    Card *lead = trick.lead;
    NSArray *following = [self.hand selecting:^BOOL(Card *card) { return lead && card.suit == lead.suit; }];
    completion([self.strategy chooseFrom:following.count ? following : self.hand in:trick for:self]);
}
@end

/// Sometimes it ignores the rules.
@interface Careless : NSObject <Strategy>
@end
@implementation Careless
- (Card *)chooseFrom:(NSArray<Card *> *)legal in:(Trick *)trick for:(Player *)player {
    NSArray *cards = [Dice.shared below:6] ? legal : player.hand;
    return cards[[Dice.shared below:cards.count]];
}
@end

/// It tries each card, and keeps clear of winning.
@interface Cautious : NSObject <Strategy>
- (NSInteger)riskOf:(Card *)card in:(Trick *)trick for:(Player *)player;
@end
@implementation Cautious
- (NSInteger)riskOf:(Card *)card in:(Trick *)trick for:(Player *)player {
    Trick *tried = [trick adding:card by:player];
    return tried.highest.player == player ? 20 * tried.penalty + card.rank : -card.rank - 20 * card.penalty;
}
- (Card *)chooseFrom:(NSArray<Card *> *)legal in:(Trick *)trick for:(Player *)player {
    return [legal leastBy:^(Card *card) { return [self riskOf:card in:trick for:player]; }];
}
@end

/// It also remembers what has been played.
@interface Counting : Cautious
@property(nonatomic, strong) NSMutableSet<Card *> *seen;
@end
@implementation Counting
- (void)handBegan {
    self.seen = [NSMutableSet set];
}
- (void)sawTrick:(Trick *)trick {
    for (Play *play in trick.plays) [self.seen addObject:play.card];
}
- (NSInteger)riskOf:(Card *)card in:(Trick *)trick for:(Player *)player {
    NSInteger higher = 0;
    for (NSInteger rank = card.rank + 1; rank <= 14; rank++)
        higher += ![self.seen containsObject:[Card cardWithRank:rank suit:card.suit]];
    return [super riskOf:card in:trick for:player] - 2 * higher;
}
@end

// MARK: The table

@protocol TableDelegate <NSObject>
@optional
- (void)player:(Player *)player broke:(NSError *)rule;
- (void)player:(Player *)player played:(Card *)card;
- (void)handEnded;
@end

@interface Table : NSObject
@property(nonatomic, copy) NSArray<Player *> *players;
@property(nonatomic, weak) id<TableDelegate> delegate;
@property(nonatomic, strong) Trick *trick;
@end

@implementation Table
- (void)deal {
    NSMutableArray<Card *> *deck = [NSMutableArray arrayWithCapacity:52];
    for (Suit suit = Clubs; suit <= Spades; suit++)
        for (NSInteger rank = 2; rank <= 14; rank++) [deck addObject:[Card cardWithRank:rank suit:suit]];
    [deck shuffle];
    [self.players enumerateObjectsUsingBlock:^(Player *player, NSUInteger seat, BOOL *stop) {
        [player.hand setArray:[deck subarrayWithRange:NSMakeRange(13 * seat, 13)]];
        [player.hand sortUsingSelector:@selector(compare:)];
        player.left = self.players[(seat + 1) % 4];
        if ([player.strategy respondsToSelector:@selector(handBegan)]) [player.strategy handBegan];
    }];
}
- (BOOL)allows:(Card *)card by:(Player *)player error:(NSError **)error {
    Card *lead = self.trick.lead;
    if (!lead || card.suit == lead.suit) return YES;
    for (Card *held in player.hand)
        if (held.suit == lead.suit) {
            *error = [NSError errorWithDomain:RulesDomain code:lead.suit userInfo:nil];
            return NO;
        }
    return YES;
}
- (void)ask:(Player *)player {
    __weak typeof(self) weakSelf = self;
    [player takeTurnIn:self.trick then:^(Card *card) {
        typeof(self) table = weakSelf;
        NSError *error;
        if (![table allows:card by:player error:&error]) {
            if ([table.delegate respondsToSelector:@selector(player:broke:)]) [table.delegate player:player broke:error];
            return [table ask:player];
        }
        table.trick = [table.trick adding:card by:player];
        [player.hand removeObject:card];
        if ([table.delegate respondsToSelector:@selector(player:played:)]) [table.delegate player:player played:card];
    }];
}
- (void)playHand {
    [self deal];
    for (Player *leader = self.players[0]; leader.hand.count;) @autoreleasepool {
        self.trick = [Trick new];
        for (Player *player = leader; self.trick.plays.count < 4; player = player.left) [self ask:player];
        leader = self.trick.highest.player;
        if (self.trick.penalty) leader.score += self.trick.penalty;
        [NSNotificationCenter.defaultCenter postNotificationName:TrickEnded object:self userInfo:@{@"trick" : self.trick}];
    }
    if ([self.delegate respondsToSelector:@selector(handEnded)]) [self.delegate handEnded];
}
@end

@interface Scorer : NSObject <TableDelegate>
@property(nonatomic, strong) dispatch_queue_t queue;
@property(nonatomic, strong) NSMutableDictionary<NSString *, NSNumber *> *scores;
@property(nonatomic) uint64_t sum;
@end

@implementation Scorer
- (void)record:(uint64_t)value {
    dispatch_sync(self.queue, ^{ self.sum = mix(self.sum, value); });
}
- (void)player:(Player *)player broke:(NSError *)rule {
    [self record:rule.code + player.name.length];
}
- (void)player:(Player *)player played:(Card *)card {
    [self record:card.hash];
}
- (void)observeValueForKeyPath:(NSString *)path ofObject:(Player *)player change:(NSDictionary *)change context:(void *)context {
    self.scores[player.name] = change[NSKeyValueChangeNewKey];
}
@end

static uint64_t playGame(void) {
    Dice.shared.seed = 11;
    Scorer *scorer = [Scorer new];
    scorer.queue = dispatch_queue_create("scores", DISPATCH_QUEUE_SERIAL);
    scorer.scores = [NSMutableDictionary dictionary];
    Table *table = [Table new];
    table.delegate = scorer;
    table.players = @[
        [[Player alloc] initWithName:@"north" strategy:[Counting new]],
        [[Player alloc] initWithName:@"east" strategy:[Careless new]],
        [[Player alloc] initWithName:@"south" strategy:[Cautious new]],
        [[Player alloc] initWithName:@"west" strategy:[Counting new]],
    ];
    for (Player *player in table.players) [player addObserver:scorer forKeyPath:@"score" options:NSKeyValueObservingOptionNew context:NULL];
    for (int hand = 0; hand < 3; hand++) [table playHand];
    for (Player *player in table.players) {
        [scorer record:scorer.scores[player.name].integerValue];
        [player removeObserver:scorer forKeyPath:@"score"];
    }
    return scorer.sum;
}

int main(void) { return measure("card_table", playGame, 0x2fd6a7340012416b); }
