// Shortest routes over a map, with the program's classes in Foundation's collections: arrays,
// dictionaries keyed by its own objects, sorting with a block, and names that are strings.
#import <Foundation/Foundation.h>
#include "measure.h"

@interface Place : NSObject <NSCopying>
@property(nonatomic, readonly) int x, y;
@end
@implementation Place
+ (instancetype)placeAtX:(int)x y:(int)y {
    Place *place = [[self alloc] init];
    place->_x = x, place->_y = y;
    return place;
}
- (id)copyWithZone:(NSZone *)zone { return self; }
- (NSUInteger)hash { return self.x * 31 + self.y; }
- (BOOL)isEqual:(Place *)other {
    return [other isKindOfClass:[Place class]] && other.x == self.x && other.y == self.y;
}
- (int)distanceTo:(Place *)other { return abs(self.x - other.x) + abs(self.y - other.y); }
@end

@class Town;

@interface Road : NSObject
@property(nonatomic, weak) Town *destination;
@property(nonatomic) int length;
@end
@implementation Road
- (int)cost { return self.length; }
@end

@interface TollRoad : Road
@end
@implementation TollRoad
- (int)cost { return [super cost] / 2 + 3; }
@end

@interface Town : NSObject
@property(nonatomic, copy) NSString *name;
@property(nonatomic, strong) Place *place;
@property(nonatomic, strong) NSMutableArray<Road *> *roads;
@property(nonatomic) int best;
@end
@implementation Town
- (void)connectTo:(Town *)other toll:(BOOL)toll effort:(int)effort {
    if (!other) return;
    Road *road = toll ? [TollRoad new] : [Road new];
    road.destination = other;
    road.length = effort * [self.place distanceTo:other.place];
    [self.roads addObject:road];
}
@end

@interface Leg : NSObject
@property(nonatomic, strong) Town *town;
@property(nonatomic, strong) Leg *before;
@property(nonatomic) int cost;
@end
@implementation Leg
- (Leg *)along:(Road *)road {
    Leg *leg = [Leg new];
    leg.town = road.destination;
    leg.before = self;
    leg.cost = self.cost + [road cost];
    return leg;
}
- (NSUInteger)count { return 1 + self.before.count; }
@end

// A pairing heap.
@interface Frontier : NSObject
@property(nonatomic, strong) Leg *leg;
@property(nonatomic, strong) Frontier *child, *sibling;
@end
@implementation Frontier
+ (instancetype)with:(Leg *)leg {
    Frontier *frontier = [self new];
    frontier.leg = leg;
    return frontier;
}
- (Frontier *)merging:(Frontier *)other {
    if (!other) return self;
    if (other.leg.cost < self.leg.cost) return [other merging:self];
    other.sibling = self.child;
    self.child = other;
    return self;
}
- (Frontier *)mergingSiblings {
    Frontier *second = self.sibling, *rest = second.sibling;
    self.sibling = second.sibling = nil;
    return [[self merging:second] merging:[rest mergingSiblings]];
}
@end

static Leg *route(NSArray<Town *> *towns, Town *start, Town *goal) {
    for (Town *town in towns) town.best = INT_MAX;
    Leg *first = [Leg new];
    first.town = start;
    for (Frontier *frontier = [Frontier with:first]; frontier;) {
        Leg *leg = frontier.leg;
        if (leg.town == goal) return leg;
        frontier = [frontier.child mergingSiblings];
        for (Road *road in leg.town.roads) {
            Leg *next = [leg along:road];
            if (next.cost >= next.town.best) continue;
            next.town.best = next.cost;
            frontier = [[Frontier with:next] merging:frontier];
        }
    }
    return nil;
}

static uint64_t plan(void) {
    enum { Side = 8 };
    NSMutableDictionary<Place *, Town *> *map = [NSMutableDictionary dictionary];
    NSMutableArray<Town *> *towns = [NSMutableArray array];
    for (int i = 0; i < Side * Side; i++) {
        Town *town = [Town new];
        town.name = i % 3 ? @"village" : @"market town";
        town.place = [Place placeAtX:i % Side y:i / Side];
        town.roads = [NSMutableArray array];
        map[town.place] = town;
        [towns addObject:town];
    }
    uint32_t seed = 3;
    for (Town *town in towns)
        for (int way = 0; way < 4; way++) {
            Place *next = [Place placeAtX:town.place.x + (way == 0) - (way == 1) y:town.place.y + (way == 2) - (way == 3)];
            [town connectTo:map[next] toll:next_random(&seed) % 4 == 0 effort:1 + next_random(&seed) % 9];
        }
    NSMutableArray<Leg *> *routes = [NSMutableArray array];
    for (int i = 0; i < 8; i++) @autoreleasepool {
        [routes addObject:route(towns, towns[i], towns[towns.count - 1 - 2 * i])];
    }
    [routes sortUsingComparator:^NSComparisonResult(Leg *one, Leg *other) {
        return (one.cost > other.cost) - (one.cost < other.cost);
    }];
    uint64_t sum = 0;
    for (Leg *leg in routes) sum = mix(mix(sum, leg.cost), leg.count + leg.town.name.length);
    return sum;
}

int main(void) { return measure("route_planner", plan, 0xd28854f4207df863); }
