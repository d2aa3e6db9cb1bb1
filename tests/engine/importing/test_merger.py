from tests.source_files import Imported, business, feature, geojson, lines, review


def listed(name, title, latitude, **fields):
    return business(name, title, latitude=latitude, longitude=-88.0, stars=4.5, **fields)


def test_yelp_keeps_its_ratings_and_gains_the_maps_details(tmp_path):
    imported = Imported(
        tmp_path,
        {
            "a-map.geojson": geojson(
                feature(1, 40.0003, -88, name="Lumen", opening_hours="Mo 09:00-10:00", dog="yes"),
                feature(2, 40.1, -88, name="Burrito Barn"),
                feature(3, 40.105, -88, name="Burrito Barn"),
                feature(4, 40.0, -88, name="Next Door Noodles"),
            ),
            "business.json": lines(
                listed("lumen", "Café Lumen", 40.0, hours={"Monday": "11:0-12:0"}),
                listed("barn", "Burrito Barn", 40.1),
            ),
            "review.json": lines(review("ann", "lumen")),
            "ours.csv": "user,place id,stars\nbob,node/1,2\n",
        },
    )
    assert list(imported.places) == ["barn", "lumen", "node/3", "node/4"]
    lumen = imported.places["lumen"]
    assert (lumen.name, lumen.source, lumen.average) == ("Café Lumen", "yelp", 4.5)
    assert (lumen.hours, lumen.features) == (((540, 600),), ("dogs allowed",))
    assert sorted(imported.ratings) == [("ann", "lumen", 4), ("bob", "lumen", 2)]
    assert imported.places["barn"].chain == imported.places["node/3"].chain == "burrito barn"
    assert imported.info.sources == ("osm", "yelp")
    assert "Merged 2 places" in imported.report


def test_colliding_ids_stay_apart_and_keep_their_own_ratings(tmp_path):
    imported = Imported(
        tmp_path,
        {
            "east/places.csv": "id,name\n1,Luna\n",
            "east/ratings.csv": "user,place id,stars\nann,1,5\n",
            "west/places.csv": "id,name\n1,Ember\n",
            "west/ratings.csv": "user,place id,stars\nbob,1,2\n",
        },
    )
    assert {place.name: place.id for place in imported.places.values()} == {
        "Luna": "1",
        "Ember": "1~2",
    }
    assert imported.ratings == [("ann", "1", 5), ("bob", "1~2", 2)]


def test_a_release_given_twice_counts_once(tmp_path):
    release = {
        "business.json": lines(business("a")),
        "review.json": lines(review("ann", "a", date="2020-01-01 10:00:00")),
    }
    imported = Imported(tmp_path, release | {f"copy/{name}": release[name] for name in release})
    assert (list(imported.places), imported.ratings) == (["a"], [("ann", "a", 4)])


def test_one_user_id_in_two_sources_is_two_people(tmp_path):
    imported = Imported(
        tmp_path,
        {
            "business.json": lines(business("a"), business("b")),
            "review.json": lines(review("1", "a", 5), review("2", "a", 4)),
            "user.json": lines({"user_id": "1", "friends": "2, ann"}),
            "club.csv": "user,place id,stars\n1,b,3\nann,b,5\ntable:1,b,4\n",
            "friends.csv": "user,friend\n1,ann\n1,2\n",
        },
    )
    assert sorted(imported.ratings) == [
        ("1", "a", 5),
        ("2", "a", 4),
        ("ann", "b", 5),
        ("table:1", "b", 4),
        ("table:table:1", "b", 3),
    ]
    assert imported.friends == [("1", "2"), ("ann", "table:table:1")]


def test_a_table_of_ratings_joins_yelps_businesses_and_users(tmp_path):
    imported = Imported(
        tmp_path,
        {
            "business.json": lines(business("a")),
            "ratings.csv": "user_id,business_id,stars\n1,a,5\n2,a,3\n",
            "user.json": lines({"user_id": "1", "friends": "2"}),
        },
    )
    assert (imported.ratings, imported.friends) == ([("1", "a", 5), ("2", "a", 3)], [("1", "2")])
